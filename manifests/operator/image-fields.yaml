# An overlay's `images:` then changes the controllers' image along with the operator's.
images:
  - {kind: Deployment, path: "spec/template/spec/containers[]/env[]/value"}
