# The autoencoder of Lakhmiri 2021, with its ranges for all but the optimisers' settings.
objective: {metric: val_f1, direction: maximize}
space:
  dataset: {type: constant}  # The study gives the value.
  label: {type: constant, value: label}
  layers: {type: int, low: 1, high: 50, log: true, default: 2}
  latent: {type: int, low: 1, high: 42, log: true, default: 4}
  batch_size: {type: int, low: 10, high: 512, log: true, default: 128}
  activation: {type: categorical, choices: [relu, sigmoid, tanh], default: relu}
  dropout: {type: float, low: 0, high: 1, default: 0.1}
  alpha: {type: float, low: 0.5, high: 1, default: 0.9}
constraints: [dropout < 1]
trial:
  command: [python, -m, meshtune_components.vae]
  maxEpochs: 30
  resumable: true
