apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [images.yaml]
replacements:
  # The tag goes first, because a registry may hold a colon.
  - source: {kind: ConfigMap, name: images, fieldPath: data.tag}
    targets:
      - select: {kind: Deployment}
        fieldPaths: [spec.template.spec.containers.0.image]
        options: {delimiter: ":", index: 1}
  - source: {kind: ConfigMap, name: images, fieldPath: data.registry}
    targets:
      - select: {kind: Deployment}
        fieldPaths: [spec.template.spec.containers.0.image]
        options: {delimiter: /, index: 0}
  - source: {kind: Deployment, name: meshtune-operator, fieldPath: spec.template.spec.containers.0.image}
    targets:
      - select: {kind: Deployment, name: meshtune-operator}
        fieldPaths: ["spec.template.spec.containers.0.env.[name=MESHTUNE_IMAGE].value"]
