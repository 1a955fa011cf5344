# Tunes a CNN on scikit-learn's 8x8 digits: real data, no download, a minute or two on two cores.
#   meshtune run examples/digits-cnn.yaml
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: digits-cnn}
spec:
  preset: cnn
  without: [space.flip, space.cutout, space.residual, space.conv.space.stride]
  space:  # The preset's, cut down to the size of the images.
    dataset: {value: digits}
    conv:
      max: 3
      default: 2
      space:
        channels: {high: 48, default: 16}
        kernel: {low: 2, high: 4}
        padding: {high: 1}
        pool: {high: 2}
    dense:
      max: 2
      space:
        width: {high: 256, default: 64}
    batch_size: {high: 256, default: 64}
    crop: {high: 1}
  budget: {trials: 40, time: 150s}
  parallelism: 2
  trial:
    maxEpochs: 20
    resumable: false  # A whole training takes less time than starting Python again would.
