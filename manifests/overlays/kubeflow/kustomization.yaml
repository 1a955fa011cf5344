# The whole installation, and Kubeflow's users and notebooks may manage the Studies of their profiles.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../operator, ../../mlflow]
components: [../../images]
patches:
  - patch: |-
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: meshtune-edit
        labels: {rbac.authorization.kubeflow.org/aggregate-to-kubeflow-edit: "true"}
  - patch: |-
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: meshtune-view
        labels: {rbac.authorization.kubeflow.org/aggregate-to-kubeflow-view: "true"}
