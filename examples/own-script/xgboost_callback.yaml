# XGBoost, with a boosting round for an epoch. Run from this folder: meshtune run xgboost_callback.yaml
# Needs: pip install xgboost scikit-learn
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: xgboost}
spec:
  objective: {metric: val_loss, direction: minimize}
  space:
    learning_rate: {type: float, low: 1e-3, high: 1, log: true}
    max_depth: {type: int, low: 2, high: 8}
  budget: {trials: 20}
  trial:
    maxEpochs: 100
    command: [python, xgboost_callback.py]
