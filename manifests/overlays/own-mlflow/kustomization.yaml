# The operator alone, for a cluster that has an MLflow. Put its address below, without credentials.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../operator]
components: [../../images]
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: meshtune-operator, namespace: meshtune}
      spec:
        template:
          spec:
            containers:
              - name: operator
                env:
                  - {name: MESHTUNE_TRACKING_URI, value: "https://mlflow.example.com"}
