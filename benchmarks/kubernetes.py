"""How quickly the controller acts on a cluster, and whether that changes as trials pile up.

    tests/cluster/devcluster.sh exec -- python -m benchmarks.kubernetes --context dev

Trials are shell scripts that tell the time, so the cluster's nodes must share this machine's clock. The
cluster needs the images that tests/cluster/images.sh loads. The search is the default one.
"""

import argparse
import re
import statistics
import time
import uuid

from meshtune.runners.kubernetes.api import Api
from meshtune.runners.kubernetes.runner import KubernetesRunner
from meshtune.runners.kubernetes.site import Cluster
from meshtune.spec.events import Exit
from meshtune.spec.load import validate
from meshtune.spec.study import API_VERSION, StudyFile
from meshtune.study.controller import run_study
from tests.cluster.cluster import Namespace, image, mlflow_server

WINDOW = 40
NOW = "$(date +%s.%N)"
# The sleep differs between trials, so that exits do not fall in step with the kubelet's one-second round.
QUICK = f'sleep 0.$((${{trial.seed}} % 10)); echo "loss=${{params.x}}"; echo "exits {NOW}"'
LOSING = f"""
if [ ${{trial.number}} = 0 ]; then for e in 1 2 3; do echo "epoch=$e loss=0"; done; exit; fi
trap 'echo "stopped {NOW}"; sleep 1; exit' TERM
echo "epoch=1 loss=1"; sleep 2; echo "loses {NOW}"; echo "epoch=2 loss=1"; sleep 600 & wait
"""


class TimedApi(Api):
    def __init__(self, context, namespace):
        super().__init__(context, namespace)
        self.requests, self.jobs = [], []

    def stream(self, *arguments):
        self.requests.append(time.time())
        return super().stream(*arguments)

    def create(self, kind, body, **query):
        created = super().create(kind, body, **query)
        if kind == "jobs" and not created["spec"]["suspend"]:
            self.jobs.append(time.time())
        return created


class TappedCluster(Cluster):
    """Keeps the output of each launch."""

    def runner(self, study_id, env) -> KubernetesRunner:
        runner, self.outputs = super().runner(study_id, env), []
        poll = runner.poll

        def tapped(timeout, handle):
            def tap(event):
                self.outputs += [event.log] if isinstance(event, Exit) else []
                return handle(event)

            poll(timeout, tap)

        runner.poll = tapped
        return runner


def run(space, uri, name, script, trials, trial=None, **changes):
    """Returns the API's record, and for each launch the times that it printed, by name."""
    spec = {
        "objective": {"metric": "loss", "direction": "minimize"},
        "space": {name: {"type": "float", "low": 0.1, "high": 1} for name in ("x", "a", "b", "c")},
        "budget": {"trials": trials},
        "trial": {"image": image("controller"), "command": ["sh", "-c", script], **(trial or {})},
        **changes,
    }
    file = {"apiVersion": API_VERSION, "kind": "Study", "metadata": {"name": name}, "spec": spec}
    study, api = validate(StudyFile, file), TimedApi(space.context, space.name)
    site = TappedCluster(study.spec, name, api)
    assert not run_study(study, site, uri).failed
    times = [re.findall(r"^(\w+) (\d+\.\d+)$", output, re.M) for output in site.outputs]
    return api, [{what: float(when) for what, when in printed} for printed in times]


def spread(values):
    slow = statistics.quantiles(values, n=10, method="inclusive")[-1]
    return f"{statistics.median(values):.2f} s | {slow:.2f} s"


def turnover(space, uri, trials, parallelism):
    api, launches = run(space, uri, "turnover", QUICK, trials, parallelism=parallelism)
    exits = sorted(launch["exits"] for launch in launches)
    gaps = [created - ended for ended, created in zip(exits, api.jobs[parallelism:], strict=False)]
    print("| Finished trials | Exit to next Job: median | 90th percentile | Requests: a trial | a second |")
    print("|---|---|---|---|---|")
    for end in sorted({min(50, len(gaps)), len(gaps)}):
        since, until = exits[end - WINDOW], exits[end]
        requests = sum(since <= moment < until for moment in api.requests)
        rates = f"{requests / WINDOW:.1f} | {requests / (until - since):.1f}"
        print(f"| {end - WINDOW} to {end} | {spread(gaps[end - WINDOW : end])} | {rates} |")


def stopping(space, uri, stops):
    rule = {"method": "median", "minTrials": 1}
    script = LOSING.replace("loss=1", "loss=${trial.number}")  # Each is worse than all before it.
    _, launches = run(space, uri, "stopping", script, stops + 1, {"maxEpochs": 3}, stopping=rule)
    delays = [launch["stopped"] - launch["loses"] for launch in launches[1:]]
    print("| Stops | Losing epoch to SIGTERM: median | 90th percentile | Longest |\n|---|---|---|---|")
    print(f"| {len(delays)} | {spread(delays)} | {max(delays):.2f} s |\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--context", required=True, help="a disposable cluster")
    parser.add_argument("--trials", type=int, default=500, help="at least 50")
    parser.add_argument("--parallelism", type=int, default=2)
    parser.add_argument("--stops", type=int, default=20)
    options = parser.parse_args()
    space = Namespace.create(options.context, f"meshtune-benchmark-{uuid.uuid4().hex[:8]}")
    try:
        with mlflow_server(space) as mlflow:
            stopping(space, mlflow.local_uri, options.stops)
            turnover(space, mlflow.local_uri, options.trials + options.parallelism, options.parallelism)
    finally:
        space.delete()


if __name__ == "__main__":
    main()
