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

make_image() {
  local image=localhost/meshtune-$1:dev began=$SECONDS log
  if log=$({ $devcluster build "${options[@]}" --target "$1" -t "$image" . && $devcluster load-image "$image"; } 2>&1); then
    echo "$image: ready after $((SECONDS - began))s" >&2
  else
    echo "$log" >&2
    return 1
  fi
}

(($#)) || set -- controller pipeline mlflow
make_image "$1" # The others share its layers, and are then built side by side.
builds=()
for target in "${@:2}"; do
  make_image "$target" &
  builds+=($!)
done
for build in "${builds[@]}"; do wait "$build"; done
