# PIPELINE DEFINITION
# Name: tune-image
# Description: Run a meshtune study file, with a Kubernetes Job for each trial.
# Inputs:
#    study: str [Default: '']
#    tracking_uri: str [Default: '']
#    warm_start: bool [Default: False]
# Outputs:
#    best_params: str
#    best_score: float
#    study_name: str
components:
  comp-run-study:
    executorLabel: exec-run-study
    inputDefinitions:
      parameters:
        run_id:
          description: The pipeline run's id, which makes a retry continue its study
            and a new run start one.
          parameterType: STRING
        study:
          description: The text of a study file.
          parameterType: STRING
        tracking_uri:
          defaultValue: ''
          description: MLflow's address. If empty, the MLflow plug-in's, else the
            one installed with meshtune.
          isOptional: true
          parameterType: STRING
        warm_start:
          defaultValue: false
          description: Learn from the last completed study of this name.
          isOptional: true
          parameterType: BOOLEAN
    outputDefinitions:
      artifacts:
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        report:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
      parameters:
        best_params:
          parameterType: STRING
        best_score:
          parameterType: NUMBER_DOUBLE
        study_name:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-run-study:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - run_study
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef run_study(\n    study: str,\n    run_id: str,\n    metrics: Output[Metrics],\n\
          \    report: Output[HTML],\n    tracking_uri: str = \"\",\n    warm_start:\
          \ bool = False,\n) -> NamedTuple(\"Outputs\", best_params=str, best_score=float,\
          \ study_name=str):  # type: ignore[valid-type]\n    \"\"\"Run a study, with\
          \ a Kubernetes Job for each trial.\n\n    Args:\n        study: The text\
          \ of a study file.\n        run_id: The pipeline run's id, which makes a\
          \ retry continue its study and a new run start one.\n        tracking_uri:\
          \ MLflow's address. If empty, the MLflow plug-in's, else the one installed\
          \ with meshtune.\n        warm_start: Learn from the last completed study\
          \ of this name.\n    \"\"\"\n    import json\n    from pathlib import Path\n\
          \n    from meshtune_components.errors import exiting_on_bad_input\n    from\
          \ meshtune_components.kfp.study import tune, use_mlflow\n\n    use_mlflow(tracking_uri)\n\
          \    with exiting_on_bad_input():\n        tuned = tune(study, run_id, Path(report.path),\
          \ warm_start=warm_start)\n    for name, value in tuned.metrics.items():\n\
          \        metrics.log_metric(name, value)\n    return json.dumps(tuned.best[\"\
          params\"]), float(tuned.best[\"score\"]), tuned.name\n\n"
        image: localhost/meshtune-pipeline:dev
        resources:
          cpuRequest: 0.25
          memoryRequest: 0.536870912
          resourceCpuRequest: 250m
          resourceMemoryRequest: 512Mi
pipelineInfo:
  description: Run a meshtune study file, with a Kubernetes Job for each trial.
  displayName: Tune any image
  name: tune-image
root:
  dag:
    outputs:
      parameters:
        best_params:
          valueFromParameter:
            outputParameterKey: best_params
            producerSubtask: run-study
        best_score:
          valueFromParameter:
            outputParameterKey: best_score
            producerSubtask: run-study
        study_name:
          valueFromParameter:
            outputParameterKey: study_name
            producerSubtask: run-study
    tasks:
      run-study:
        cachingOptions: {}
        componentRef:
          name: comp-run-study
        inputs:
          parameters:
            run_id:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            study:
              componentInputParameter: study
            tracking_uri:
              componentInputParameter: tracking_uri
            warm_start:
              componentInputParameter: warm_start
        retryPolicy:
          backoffDuration: 10s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: run-study
  inputDefinitions:
    parameters:
      study:
        defaultValue: ''
        description: A study file. Paste the output of `meshtune validate FILE --json`,
          which needs no line breaks.
        isOptional: true
        parameterType: STRING
      tracking_uri:
        defaultValue: ''
        description: MLflow's address. If empty, the MLflow plug-in's, else the one
          installed with meshtune.
        isOptional: true
        parameterType: STRING
      warm_start:
        defaultValue: false
        description: Learn from the last completed study of this name, as a nightly
          run would.
        isOptional: true
        parameterType: BOOLEAN
  outputDefinitions:
    parameters:
      best_params:
        parameterType: STRING
      best_score:
        parameterType: NUMBER_DOUBLE
      study_name:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-run-study:
          podMetadata:
            labels:
              meshtune.dev/step: 'true'
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: meshtune-mlflow
            secretNameParameter:
              runtimeValue:
                constant: meshtune-mlflow
