# A Hugging Face Trainer that evaluates every 10 steps. Run from this folder: meshtune run huggingface.yaml
# Needs: pip install transformers accelerate
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: huggingface}
spec:
  objective: {metric: eval_loss, direction: minimize}
  space:
    lr: {type: float, low: 1e-6, high: 1e-2, log: true}
    weight_decay: {type: float, low: 0, high: 0.1}
  budget: {trials: 12}
  trial:
    maxEpochs: 8  # The Trainer names the epoch itself, in fractions such as 0.3333.
    command:
      - python
      - huggingface.py
      - --learning_rate=${params.lr}
      - --weight_decay=${params.weight_decay}
      - --num_train_epochs=${trial.maxEpochs}
      - --per_device_train_batch_size=32
      - --per_device_eval_batch_size=256
      - --eval_strategy=steps
      - --eval_steps=10
      - --save_strategy=no
      - --report_to=mlflow
      - --output_dir=${trial.dir}
