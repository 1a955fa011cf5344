# Tunes a support-vector machine by cross-validation: an objective with no epochs.
#   meshtune run examples/svm.yaml      (from the repository's root)
apiVersion: meshtune.dev/v1alpha1
kind: Study
metadata: {name: svm}
spec:
  objective: {metric: accuracy, direction: maximize}
  space:
    C: {type: float, low: 1e-2, high: 1e4, log: true, default: 1}
    gamma: {type: float, low: 1e-4, high: 10, log: true, default: 0.01}
    kernel: {type: categorical, choices: [rbf, poly], default: rbf}
    degree: {type: int, low: 2, high: 5, default: 3, when: {kernel: [poly]}}
  budget: {trials: 30}
  parallelism: 2
  trial:
    command:
      - python
      - examples/svm.py
      - --C=${params.C}
      - --gamma=${params.gamma}
      - --kernel=${params.kernel}
      - --degree=${params.degree}  # Left out while the kernel is rbf.
