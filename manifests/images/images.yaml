# Images are named REGISTRY/meshtune-TARGET:TAG, after the Dockerfile's targets.
# The manifests read this when applied, and the pipelines when compiled: python -m pipelines
apiVersion: v1
kind: ConfigMap
metadata:
  name: images
  annotations: {config.kubernetes.io/local-config: "true"}
data:
  registry: localhost
  tag: "dev"
