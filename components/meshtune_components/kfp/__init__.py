"""Steps for Kubeflow Pipelines. A pipeline's author needs only `meshtune_components.kfp.tasks.Tasks`."""
