# The ranges of Lakhmiri 2021, all linear, and HyperNOMAD's default start:
# 1 6 5 1 0 2 2 128 128 128 3 0.1 0.9 0.0005 0 0.2 1
space:
  conv:
    type: blocks
    min: 0
    max: 20
    default: 1
    space:
      channels: {type: int, low: 1, high: 50, default: 6}
      kernel: {type: int, low: 1, high: 10, default: 5}
      stride: {type: int, low: 1, high: 3, default: 1}
      padding: {type: int, low: 0, high: 2, default: 0}
      pool: {type: int, low: 1, high: 5, default: 2}
  dense:
    type: blocks
    min: 0
    max: 30
    default: 2
    grow: first
    space:
      width: {type: int, low: 1, high: 500, default: 128}
  activation: {ordered: true}  # HyperNOMAD polls it as an integer.
  dropout: {type: float, low: 0, high: 1, default: 0.2}
  batch_size: {type: int, low: 1, high: 400, default: 128}
  schedule: {type: constant, value: plateau}
  optimizer: {type: categorical, choices: [sgd, adam, adagrad, rmsprop], default: adagrad}

  sgd_lr: {type: float, low: 0, high: 1, default: 0.1, when: {optimizer: [sgd]}}
  sgd_momentum: {type: float, low: 0, high: 1, default: 0.9, when: {optimizer: [sgd]}}
  sgd_weight_decay: {type: float, low: 0, high: 1, default: 5e-4, when: {optimizer: [sgd]}}
  sgd_dampening: {type: float, low: 0, high: 1, default: 0, when: {optimizer: [sgd]}}

  adam_lr: {type: float, low: 0, high: 1, default: 3e-3, when: {optimizer: [adam]}}
  adam_beta1: {type: float, low: 0, high: 1, default: 0.9, when: {optimizer: [adam]}}
  adam_beta2: {type: float, low: 0, high: 1, default: 0.999, when: {optimizer: [adam]}}
  adam_weight_decay: {type: float, low: 0, high: 1, default: 0, when: {optimizer: [adam]}}

  adagrad_lr: {type: float, low: 0, high: 1, default: 0.1, when: {optimizer: [adagrad]}}
  adagrad_lr_decay: {type: float, low: 0, high: 1, default: 0.9, when: {optimizer: [adagrad]}}
  adagrad_initial_accumulator: {type: float, low: 0, high: 1, default: 5e-4, when: {optimizer: [adagrad]}}
  adagrad_weight_decay: {type: float, low: 0, high: 1, default: 0, when: {optimizer: [adagrad]}}

  rmsprop_lr: {type: float, low: 0, high: 1, default: 1e-3, when: {optimizer: [rmsprop]}}
  rmsprop_momentum: {type: float, low: 0, high: 1, default: 0.5, when: {optimizer: [rmsprop]}}
  rmsprop_smoothing: {type: float, low: 0, high: 1, default: 0.99, when: {optimizer: [rmsprop]}}
  rmsprop_weight_decay: {type: float, low: 0, high: 1, default: 0, when: {optimizer: [rmsprop]}}

# The ends of those ranges at which training fails or learns nothing.
constraints:
  - batch_size >= 2
  - dropout < 1
  - sgd_lr > 0
  - adam_lr > 0
  - adam_beta1 < 1
  - adam_beta2 < 1
  - adagrad_lr > 0
  - rmsprop_lr > 0
  - rmsprop_smoothing < 1
trial: {maxEpochs: 100}
