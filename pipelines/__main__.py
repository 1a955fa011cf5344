"""Compile the pipelines, for the registry in manifests/images/images.yaml: python -m pipelines"""

from pathlib import Path

from kfp.compiler import Compiler

from pipelines.tune_cnn import tune_cnn
from pipelines.tune_image import tune_image


def compile_into(folder: Path) -> None:
    for pipeline in (tune_image, tune_cnn):
        Compiler().compile(pipeline, str(folder / f"{pipeline.name}.yaml"))


if __name__ == "__main__":
    compile_into(Path(__file__).parent)
