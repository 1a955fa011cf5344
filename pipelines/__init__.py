"""Pipelines for Kubeflow. The YAML beside each is compiled from it, and ready to upload."""

from pathlib import Path

from meshtune.spec.load import read_yaml
from meshtune_components.kfp.tasks import Tasks

tasks = Tasks(**read_yaml(Path(__file__).parents[1] / "manifests/images/images.yaml")["data"])
