# kubectl apply -k manifests
# Set the registry in images/images.yaml first. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [operator, mlflow]
components: [images]
