# Lightning, driven by Hydra overrides. Run from this folder: meshtune run lightning_hydra.yaml
# Needs: pip install lightning hydra-core scikit-learn
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: lightning-hydra}
spec:
  objective: {metric: val/acc, direction: maximize}
  space:
    lr: {type: float, low: 1e-6, high: 1e-1, log: true}
    width: {type: int, low: 16, high: 256, log: true}
  budget: {trials: 12}
  trial:
    maxEpochs: 12
    command:
      - python
      - lightning_hydra.py
      - model.lr=${params.lr}
      - model.width=${params.width}
      - max_epochs=${trial.maxEpochs}
      - hydra.run.dir=${trial.dir}/${now:%H-%M-%S}  # ${now:...} is left for Hydra to fill in.
