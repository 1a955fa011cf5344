# This MLflow has no passwords, so whoever reaches it can read and change every study.
# Any pod can take these labels: to trust only some namespaces, name them in each namespaceSelector.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: mlflow, namespace: meshtune}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mlflow}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 5000}]
      from:
        - namespaceSelector: {}
          podSelector: {matchExpressions: [{key: meshtune.dev/controller, operator: Exists}]}
        - namespaceSelector: {}
          podSelector: {matchExpressions: [{key: meshtune.dev/trial, operator: Exists}]}
        - namespaceSelector: {}
          podSelector: {matchExpressions: [{key: meshtune.dev/step, operator: Exists}]}
