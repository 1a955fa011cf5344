apiVersion: apps/v1
kind: Deployment
metadata: {name: meshtune-operator, namespace: meshtune}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: meshtune-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: meshtune-operator}
    spec:
      serviceAccountName: meshtune-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: REGISTRY/meshtune-controller:TAG
          command: [meshtune, operator]
          env:
            - {name: MESHTUNE_IMAGE, value: "REGISTRY/meshtune-controller:TAG"}
            - {name: MESHTUNE_TRACKING_URI, value: "http://mlflow.meshtune.svc:5000"}
          resources:
            requests: {cpu: 10m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
