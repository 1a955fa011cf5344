apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: mlflow, namespace: meshtune}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata: {name: mlflow, namespace: meshtune}
spec:
  selector: {app.kubernetes.io/name: mlflow}
  ports:
    - {name: http, port: 5000}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: mlflow, namespace: meshtune}
spec:
  strategy: {type: Recreate}  # One SQLite file, on a volume that one node can mount.
  selector:
    matchLabels: {app.kubernetes.io/name: mlflow}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mlflow}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # The Service would set MLFLOW_PORT to tcp://..., which the server reads.
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mlflow
          image: REGISTRY/meshtune-mlflow:TAG
          env:
            # This replaces MLflow's defaults, and each entry is matched with its port.
            - name: MLFLOW_SERVER_ALLOWED_HOSTS
              value: >-
                mlflow:5000, mlflow.meshtune:5000, mlflow.meshtune.svc:5000,
                mlflow.meshtune.svc.cluster.local:5000, localhost:*, 127.0.0.1:*
          ports:
            - {name: http, containerPort: 5000}
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 3
            timeoutSeconds: 10
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: mlflow}}
        - {name: tmp, emptyDir: {}}
