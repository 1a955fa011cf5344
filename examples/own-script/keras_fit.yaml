# Keras, read from its progress lines. Run from this folder: meshtune run keras_fit.yaml
# Needs: pip install keras torch scikit-learn
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: keras}
spec:
  objective: {metric: val_loss, direction: minimize}
  space:
    lr: {type: float, low: 1e-6, high: 1e-1, log: true}
    width: {type: int, low: 16, high: 256, log: true}
  budget: {trials: 12}
  trial:
    maxEpochs: 10
    env: {KERAS_BACKEND: torch}
    command:
      - python
      - keras_fit.py
      - --lr=${params.lr}
      - --width=${params.width}
      - --epochs=${trial.maxEpochs}
      - --history=${trial.dir}/history.csv
