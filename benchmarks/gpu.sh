#!/usr/bin/env bash
# Everything that needs a GPU, in about 20 minutes. Run it where PyTorch is built for CUDA.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

python -c 'import sys, torch; sys.exit(0 if torch.cuda.is_available() else "PyTorch finds no CUDA device")'
python -m pytest -m gpu tests/trainers
python -m benchmarks.trainers

# In a new folder, so that the study starts afresh and does not continue an earlier one.
cd "$(mktemp -d)"
unset MLFLOW_TRACKING_URI
echo "The study is recorded in $PWD"
time {
  meshtune run "$root/examples/fashion-mnist.yaml"
  meshtune best fashion-mnist --json | python -m meshtune_components.retrain - --epochs 30
}
