#!/usr/bin/env bash
# run.sh [PYTEST_ARG...]: run the tests that need Kubernetes. They fail, rather than skip, without one.
#
# By default they run on devcluster.sh's cluster, which is installed and started if need be.
# To use a disposable cluster of your own, such as kind, name its context and give it the images:
#
#   for target in controller pipeline mlflow; do
#     docker build --target $target -t localhost/meshtune-$target:dev .
#     kind load docker-image localhost/meshtune-$target:dev
#   done
#   MESHTUNE_TEST_CONTEXT=kind-kind tests/cluster/run.sh
#
# MESHTUNE_TEST_IMAGE names other images, as in registry.example/meshtune-{target}:test.
# The cluster needs a default storage class, and a node with 8 nvidia.com/gpu, which may be fake.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
devcluster=tests/cluster/devcluster.sh

(($#)) || set -- tests/cluster --numprocesses 4 --dist loadgroup # Most of the time goes in waiting.
pytest=("${PYTHON:-.venv/bin/python}" -m pytest -m cluster "$@")

if [[ ${MESHTUNE_TEST_CONTEXT:-} ]]; then
  trap 'kubectl --context "$MESHTUNE_TEST_CONTEXT" delete namespace -l meshtune.dev/test --wait=false' EXIT
  "${pytest[@]}"
  exit
fi

$devcluster install
$devcluster base-image
if ! $devcluster exec true 2>/dev/null; then
  trap '$devcluster down' EXIT
  DEVCLUSTER_GPUS=8 DEVCLUSTER_VOLUMES=64 $devcluster up
fi
tests/cluster/images.sh
MESHTUNE_TEST_CONTEXT=dev $devcluster exec -- "${pytest[@]}"
