# Tunes an autoencoder to find the malignant 13% of 410 tumours, which it learns without their labels.
#   meshtune run examples/anomalies-good-start.yaml
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: anomalies-good-start}
spec:
  preset: vae
  objective: {use: last}  # On so few anomalies, the best of 20 epochs would be mostly luck.
  space:
    dataset: {value: breast-cancer}  # Or your own CSV or Parquet file.
    validation_share: {type: constant, value: 0.4}  # Enough anomalies to score on.
    latent: {high: 29}  # One less than the table has features.
    alpha: {default: 0.87}
  search: {method: delta-mads}
  stopping: {method: none}
  budget: {trials: 40}
  parallelism: 2
  trial: {maxEpochs: 20}
