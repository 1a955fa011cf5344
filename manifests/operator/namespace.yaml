apiVersion: v1
kind: Namespace
metadata:
  name: meshtune
  labels: {pod-security.kubernetes.io/enforce: restricted}
