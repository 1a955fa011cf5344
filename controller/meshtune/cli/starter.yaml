# yaml-language-server: $schema=meshtune.schema.json
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata:
  name: my-study  # Running a file with the same name again continues the study.
spec:
  # The script prints a line such as `epoch=3 val_accuracy=0.91` after each epoch.
  objective: {metric: val_accuracy, direction: maximize}

  # The defaults make up the first trial.
  space:
    lr: {type: float, low: 1e-5, high: 1, log: true, default: 1e-3}
    batch_size: {type: int, low: 16, high: 512, log: true, default: 128}
    optimizer: {type: categorical, choices: [adam, sgd]}
    momentum: {type: float, low: 0, high: 0.99, when: {optimizer: [sgd]}}

  # Any of trials, epochs and time (such as 4h). The first one reached ends the study.
  budget: {epochs: 300}
  parallelism: 1

  trial:
    # There is no shell. An argument that names an inactive parameter is dropped.
    command:
      - python
      - train.py
      - --lr=${params.lr}
      - --batch-size=${params.batch_size}
      - --optimizer=${params.optimizer}
      - --momentum=${params.momentum}
      - --epochs=${trial.maxEpochs}
    maxEpochs: 20

    # On Kubernetes:
    # image: example/train:1
    # resources: {limits: {nvidia.com/gpu: 1}}
