#!/usr/bin/env bash
# images.sh [TARGET...]: build the Dockerfile's targets and load them into the running devcluster.
# By default, all but `trainer`, whose torch takes minutes.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
devcluster=tests/cluster/devcluster.sh

options=(--layers --build-arg BASE_IMAGE=localhost/python-base:dev)
if [[ -d ${PIP_FIND_LINKS:-} ]]; then
  options+=(-v "$PIP_FIND_LINKS:/wheels:ro" --build-arg PIP_FIND_LINKS=/wheels)
fi

(($#)) || set -- controller pipeline mlflow
log=$(mktemp)
trap 'rm -f "$log"' EXIT
for target in "$@"; do
  image=localhost/meshtune-$target:dev
  began=$SECONDS
  if ! {
    $devcluster build "${options[@]}" --target "$target" -t "$image" . && $devcluster load-image "$image"
  } >"$log" 2>&1; then
    cat "$log" >&2
    exit 1
  fi
  echo "$image: ready after $((SECONDS - began))s" >&2
done
