# The Fashion-MNIST study at a size for two cores: images of half the side, small networks, few epochs.
#   meshtune run examples/fashion-mnist-cpu.yaml
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: fashion-mnist-cpu}
spec:
  preset: cnn
  without: [space.residual, space.cutout]
  space:
    dataset: {value: fashion-mnist}
    image_size: {value: 14}
    conv:
      max: 3
      default: 2
      space:
        channels: {high: 32, default: 16}
        kernel: {high: 4}
    dense: {max: 2, space: {width: {high: 256}}}
    batch_size: {low: 64}
  constraints: [parameters <= 100000]
  budget: {trials: 12, time: 4m}
  parallelism: 2
  trial: {maxEpochs: 4}
