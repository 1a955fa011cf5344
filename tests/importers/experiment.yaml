apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: ranker
  namespace: search-team
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
    additionalMetricNames: [recall]
  algorithm:
    algorithmName: grid
  parallelTrialCount: 2
  maxTrialCount: 8
  maxFailedTrialCount: 2
  parameters:
    - name: rate
      parameterType: double
      feasibleSpace: {min: "0.25", max: "0.5", step: "0.25"}
    - name: passes
      parameterType: int
      feasibleSpace: {min: "3", max: "3"}
  trialTemplate:
    primaryContainerName: fit
    trialParameters:
      - {name: stepSize, reference: rate}
      - {name: passes, reference: passes}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: fit
                image: example/ranker:1
                command: [python, fit.py]
                args:
                  - --rate=${trialParameters.stepSize}
                  - --passes=${trialParameters.passes}
