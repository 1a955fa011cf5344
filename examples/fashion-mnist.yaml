# Tunes a CNN on Fashion-MNIST from the preset's default start. It wants a GPU.
#   meshtune run examples/fashion-mnist.yaml
#   meshtune best fashion-mnist --json | python -m meshtune_components.retrain - --epochs 30
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: fashion-mnist}
spec:
  preset: cnn
  space:
    dataset: {value: fashion-mnist}
  budget: {time: 6m30s}
  parallelism: 2  # One trial starts Python while the other trains.
