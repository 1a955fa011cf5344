# The study of anomalies-good-start.yaml from a poor guess: too deep, too noisy, and alarmed by half the rows.
#   meshtune run examples/anomalies-bad-start.yaml
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: anomalies-bad-start}
spec:
  preset: vae
  objective: {use: last}  # On so few anomalies, the best of 20 epochs would be mostly luck.
  space:
    dataset: {value: breast-cancer}  # Or your own CSV or Parquet file.
    validation_share: {type: constant, value: 0.4}  # Enough anomalies to score on.
    latent: {high: 29, default: 1}  # One less than the table has features.
    layers: {default: 20}
    activation: {default: sigmoid}
    dropout: {default: 0.8}
    optimizer: {default: sgd}
    alpha: {default: 0.5}
  search: {method: delta-mads}
  stopping: {method: none}
  budget: {trials: 40}
  parallelism: 2
  trial: {maxEpochs: 20}
