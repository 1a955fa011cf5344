# PIPELINE DEFINITION
# Name: tune-cnn
# Description: Search a CNN's architecture and training, retrain the best, test it once, and register it in MLflow.
# Inputs:
#    dataset: str [Default: 'fashion-mnist']
#    gpus: str [Default: '1']
#    max_epochs: int [Default: 30.0]
#    minutes: int [Default: 60.0]
#    name: str [Default: 'cnn']
#    parallelism: int [Default: 2.0]
#    tracking_uri: str [Default: '']
#    trials: int [Default: 100.0]
#    warm_start: bool [Default: False]
# Outputs:
#    best_params: str
#    model_uri: str
#    model_version: str
components:
  comp-describe-cnn-study:
    executorLabel: exec-describe-cnn-study
    inputDefinitions:
      parameters:
        dataset:
          parameterType: STRING
        gpus:
          parameterType: STRING
        image:
          parameterType: STRING
        max_epochs:
          parameterType: NUMBER_INTEGER
        minutes:
          parameterType: NUMBER_INTEGER
        name:
          parameterType: STRING
        parallelism:
          parameterType: NUMBER_INTEGER
        trials:
          parameterType: NUMBER_INTEGER
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-retrain-best:
    executorLabel: exec-retrain-best
    inputDefinitions:
      parameters:
        epochs:
          description: How long to train. The epoch that was best on the validation
            data is kept.
          parameterType: NUMBER_INTEGER
        params:
          description: The configuration as JSON, such as a study step's best_params.
          parameterType: STRING
        register:
          defaultValue: ''
          description: The model's name in MLflow's registry. If empty, it is logged
            but not registered.
          isOptional: true
          parameterType: STRING
        tracking_uri:
          defaultValue: ''
          description: MLflow's address. If empty, the MLflow plug-in's, else the
            one installed with meshtune.
          isOptional: true
          parameterType: STRING
    outputDefinitions:
      artifacts:
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
      parameters:
        model_uri:
          parameterType: STRING
        model_version:
          parameterType: STRING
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
    exec-describe-cnn-study:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - describe_cnn_study
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef describe_cnn_study(\n    name: str,\n    dataset: str,\n    trials:\
          \ int,\n    minutes: int,\n    max_epochs: int,\n    parallelism: int,\n\
          \    gpus: str,\n    image: str,\n) -> str:\n    \"\"\"Write the study file\
          \ that tunes the built-in CNN.\"\"\"\n    import json\n\n    if not gpus.isdecimal():\n\
          \        raise SystemExit(f\"error: gpus is {gpus!r}; give a whole number,\
          \ such as 1\")\n    spec = {\n        \"preset\": \"cnn\",\n        \"space\"\
          : {\"dataset\": {\"value\": dataset}},\n        \"budget\": {\"trials\"\
          : trials, \"time\": 60 * minutes},\n        \"parallelism\": parallelism,\n\
          \        \"trial\": {\n            \"image\": image,\n            \"maxEpochs\"\
          : max_epochs,\n            \"resumable\": False,  # Each pause would cost\
          \ a pod's start and a download, and each run a volume.\n            \"resources\"\
          : {\"limits\": {\"nvidia.com/gpu\": int(gpus)}} if int(gpus) else {},\n\
          \        },\n    }\n    return json.dumps(\n        {\"apiVersion\": \"\
          meshtune.dev/v1alpha1\", \"kind\": \"Study\", \"metadata\": {\"name\": name},\
          \ \"spec\": spec},\n        ensure_ascii=False,\n    )\n\n"
        image: localhost/meshtune-pipeline:dev
    exec-retrain-best:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - retrain_best
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef retrain_best(\n    params: str, epochs: int, metrics: Output[Metrics],\
          \ register: str = \"\", tracking_uri: str = \"\"\n) -> NamedTuple(\"Outputs\"\
          , model_uri=str, model_version=str):  # type: ignore[valid-type]\n    \"\
          \"\"Train a built-in trainer's configuration in full, score it once on test\
          \ data, and log the model.\n\n    Args:\n        params: The configuration\
          \ as JSON, such as a study step's best_params.\n        epochs: How long\
          \ to train. The epoch that was best on the validation data is kept.\n  \
          \      register: The model's name in MLflow's registry. If empty, it is\
          \ logged but not registered.\n        tracking_uri: MLflow's address. If\
          \ empty, the MLflow plug-in's, else the one installed with meshtune.\n \
          \   \"\"\"\n    import json\n    import os\n\n    from meshtune_components.errors\
          \ import exiting_on_bad_input\n    from meshtune_components.kfp.study import\
          \ use_mlflow\n    from meshtune_components.retrain import retrain\n\n  \
          \  uri = use_mlflow(tracking_uri)\n    os.environ.pop(\"MLFLOW_RUN_ID\"\
          , None)  # MLflow would resume that run, in another experiment.\n    with\
          \ exiting_on_bad_input():\n        model = retrain(\n            {\"params\"\
          : json.loads(params)}, epochs=epochs, tracking_uri=uri, register=register\
          \ or None\n        )\n    for name, value in model.metrics.items():\n  \
          \      metrics.log_metric(name, value)\n    return model.model_uri, model.model_version\
          \ or \"\"\n\n"
        image: localhost/meshtune-trainer:dev
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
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
  description: Search a CNN's architecture and training, retrain the best, test it
    once, and register it in MLflow.
  displayName: Tune a CNN
  name: tune-cnn
root:
  dag:
    outputs:
      parameters:
        best_params:
          valueFromParameter:
            outputParameterKey: best_params
            producerSubtask: run-study
        model_uri:
          valueFromParameter:
            outputParameterKey: model_uri
            producerSubtask: retrain-best
        model_version:
          valueFromParameter:
            outputParameterKey: model_version
            producerSubtask: retrain-best
    tasks:
      describe-cnn-study:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-describe-cnn-study
        inputs:
          parameters:
            dataset:
              componentInputParameter: dataset
            gpus:
              componentInputParameter: gpus
            image:
              runtimeValue:
                constant: localhost/meshtune-trainer:dev
            max_epochs:
              componentInputParameter: max_epochs
            minutes:
              componentInputParameter: minutes
            name:
              componentInputParameter: name
            parallelism:
              componentInputParameter: parallelism
            trials:
              componentInputParameter: trials
        taskInfo:
          name: describe-cnn-study
      retrain-best:
        cachingOptions: {}
        componentRef:
          name: comp-retrain-best
        dependentTasks:
        - run-study
        inputs:
          parameters:
            accelerator_count:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--gpus'']}}'
            epochs:
              componentInputParameter: max_epochs
            params:
              taskOutputParameter:
                outputParameterKey: best_params
                producerTask: run-study
            pipelinechannel--gpus:
              componentInputParameter: gpus
            register:
              componentInputParameter: name
            tracking_uri:
              componentInputParameter: tracking_uri
        taskInfo:
          name: retrain-best
      run-study:
        cachingOptions: {}
        componentRef:
          name: comp-run-study
        dependentTasks:
        - describe-cnn-study
        inputs:
          parameters:
            run_id:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            study:
              taskOutputParameter:
                outputParameterKey: Output
                producerTask: describe-cnn-study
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
      dataset:
        defaultValue: fashion-mnist
        description: digits, mnist, fashion-mnist, cifar10 or cifar100. All but digits
          are downloaded.
        isOptional: true
        parameterType: STRING
      gpus:
        defaultValue: '1'
        description: NVIDIA GPUs for each trial and for the retraining. With 0, they
          train on the CPU.
        isOptional: true
        parameterType: STRING
      max_epochs:
        defaultValue: 30.0
        description: The length of a full training. Most trials are stopped sooner.
        isOptional: true
        parameterType: NUMBER_INTEGER
      minutes:
        defaultValue: 60.0
        description: The search ends after this long, if that comes first.
        isOptional: true
        parameterType: NUMBER_INTEGER
      name:
        defaultValue: cnn
        description: The name of the MLflow experiment and of the registered model.
        isOptional: true
        parameterType: STRING
      parallelism:
        defaultValue: 2.0
        description: How many trials run at once.
        isOptional: true
        parameterType: NUMBER_INTEGER
      tracking_uri:
        defaultValue: ''
        description: MLflow's address. If empty, the MLflow plug-in's, else the one
          installed with meshtune.
        isOptional: true
        parameterType: STRING
      trials:
        defaultValue: 100.0
        description: The search ends after this many configurations.
        isOptional: true
        parameterType: NUMBER_INTEGER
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
      model_uri:
        parameterType: STRING
      model_version:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-retrain-best:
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
