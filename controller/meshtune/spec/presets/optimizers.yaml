# Shared by the cnn and vae presets. Each optimiser starts from values that suit it.
space:
  optimizer: {type: categorical, choices: [sgd, adam, adagrad, rmsprop], default: adam}

  sgd_lr: {type: float, low: 1e-4, high: 1, log: true, default: 0.05, when: {optimizer: [sgd]}}
  sgd_momentum: {type: float, low: 0, high: 0.99, default: 0.9, when: {optimizer: [sgd]}}
  sgd_dampening: {type: float, low: 0, high: 0.9, default: 0, when: {optimizer: [sgd]}}
  sgd_weight_decay: {type: float, low: 1e-7, high: 1e-2, log: true, default: 5e-4, when: {optimizer: [sgd]}}

  adam_lr: {type: float, low: 1e-5, high: 0.1, log: true, default: 3e-3, when: {optimizer: [adam]}}
  adam_beta1: {type: float, low: 0.5, high: 0.99, default: 0.9, when: {optimizer: [adam]}}
  adam_beta2: {type: float, low: 0.9, high: 0.9999, default: 0.999, when: {optimizer: [adam]}}
  adam_weight_decay: {type: float, low: 1e-7, high: 1e-2, log: true, default: 1e-5, when: {optimizer: [adam]}}

  adagrad_lr: {type: float, low: 1e-4, high: 1, log: true, default: 0.03, when: {optimizer: [adagrad]}}
  adagrad_lr_decay: {type: float, low: 1e-7, high: 1e-2, log: true, default: 1e-6, when: {optimizer: [adagrad]}}
  adagrad_initial_accumulator: {type: float, low: 1e-8, high: 1, log: true, default: 1e-6, when: {optimizer: [adagrad]}}
  adagrad_weight_decay: {type: float, low: 1e-7, high: 1e-2, log: true, default: 1e-5, when: {optimizer: [adagrad]}}

  rmsprop_lr: {type: float, low: 1e-5, high: 0.1, log: true, default: 1e-3, when: {optimizer: [rmsprop]}}
  rmsprop_momentum: {type: float, low: 0, high: 0.95, default: 0.5, when: {optimizer: [rmsprop]}}
  rmsprop_smoothing: {type: float, low: 0.8, high: 0.999, default: 0.99, when: {optimizer: [rmsprop]}}
  rmsprop_weight_decay: {type: float, low: 1e-7, high: 1e-2, log: true, default: 1e-5, when: {optimizer: [rmsprop]}}
