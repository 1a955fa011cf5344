# Two processes for each trial. Run from this folder: meshtune run distributed.yaml
# Needs: pip install torch scikit-learn
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: distributed}
spec:
  objective: {metric: val_accuracy, direction: maximize}
  space:
    lr: {type: float, low: 1e-5, high: 0.5, log: true}
    momentum: {type: float, low: 0, high: 0.9}
  budget: {trials: 12}
  trial:
    maxEpochs: 20
    # --standalone picks a free port, so trials can run side by side.
    command: [torchrun, --standalone, --local-addr=localhost, --nproc-per-node=2, distributed.py]
