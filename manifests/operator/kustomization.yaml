apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespace.yaml, crd.yaml, rbac.yaml, studies-role.yaml, user-roles.yaml, deployment.yaml]
configurations: [image-fields.yaml]
