# Shared by the cnn and hypernomad presets.
objective: {metric: val_accuracy, direction: maximize}
space:
  dataset: {type: constant}  # The study gives the value.
  image_size: {type: constant, value: 32}
  activation: {type: categorical, choices: [relu, sigmoid, tanh], default: relu}
constraints: ["conv_output(image_size, conv) >= 1"]
trial:
  command: [python, -m, meshtune_components.cnn]
  resumable: true
