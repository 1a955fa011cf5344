# HyperNOMAD's variables, on ranges and scales where networks learn, and those that it lacks.
space:
  conv:
    type: blocks
    min: 1
    max: 8
    default: 3
    space:
      channels: {type: int, low: 8, high: 512, step: 8, log: true, default: 64}  # Tensor cores like eights.
      kernel: {type: int, low: 1, high: 7, default: 3}
      stride: {type: int, low: 1, high: 2, default: 1}
      padding: {type: int, low: 0, high: 2, default: 1}
      pool: {type: int, low: 1, high: 3, default: 2}
  dense:
    type: blocks
    min: 0
    max: 3
    default: 1
    grow: first
    space:
      width: {type: int, low: 16, high: 1024, step: 8, log: true, default: 128}
  residual: {type: categorical, choices: [false, true], default: false}
  dropout: {type: float, low: 0, high: 0.6, default: 0.1}
  batch_size: {type: int, low: 32, high: 512, step: 8, log: true, default: 128}
  schedule: {type: categorical, choices: [cosine, plateau], default: cosine}
  crop: {type: int, low: 0, high: 4, default: 0}
  flip: {type: categorical, choices: [false, true], default: false}
  cutout: {type: int, low: 0, high: 16, default: 0}
trial: {maxEpochs: 30}
