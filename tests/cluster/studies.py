"""Small studies on the cluster under test. Their trials are shell scripts, which start at once."""

import subprocess
from collections import Counter
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread

from meshtune.runners.kubernetes.api import Api
from meshtune.runners.kubernetes.site import Cluster
from meshtune.spec.load import load_study
from meshtune.spec.records import State
from meshtune.study.controller import run_study
from meshtune.tracking.store import Store
from tests.cluster.cluster import Namespace, image, until
from tests.helpers import MESHTUNE, write_study

GPU = {"limits": {"nvidia.com/gpu": 1}}
TRIALS = "meshtune.dev/trial"
UNTIL_TOLD = "until [ -e /tmp/go ]; do sleep 0.2; done"
"""Waits for `Bench.tell`."""


def epochs(each="true"):
    """A script of three epochs, whose losses are x.3, x.2 and x.1."""
    return f'for e in 1 2 3; do echo "epoch=$e loss=${{params.x}}.$((4 - e))"; {each}; done'


def settings(script, count=1, *, trial=None, **changes):
    """A study that runs the script for x = 1, 2, ... `count`."""
    command = {"image": image("controller"), "command": ["sh", "-c", script], "maxEpochs": 3, "retries": 0}
    return {
        "space": {"x": {"type": "categorical", "choices": list(range(1, count + 1))}},
        "search": {"method": "grid"},
        "budget": {"trials": count},
        "trial": command | (trial or {}),
        **changes,
    }


def assert_all_complete(trials, count):
    assert len(trials) == len({trial.params["x"] for trial in trials}) == count
    for trial in trials:
        assert trial.state is State.COMPLETE, trial
        assert trial.curve == {epoch: float(f"{trial.params['x']}.{4 - epoch}") for epoch in (1, 2, 3)}, (
            trial.curve
        )


@dataclass
class Bench:
    """A namespace, an MLflow server and a folder, for one study named demo."""

    namespace: Namespace
    uri: str
    folder: Path
    notes: set = field(default_factory=set)
    """All that a controller in this process has shown of why something waits."""
    epochs: float = 0
    """How many it has heard of."""

    def write(self, spec):
        return write_study(self.folder / "study.yaml", **spec)

    def run(self, spec):
        """Run the study in this process, and return its trials as MLflow has them."""
        file = load_study(Path(self.write(spec)))
        site = Cluster(file.spec, "demo", Api(self.namespace.context, self.namespace.name))
        site.check()
        self.status = run_study(file, site, self.uri, observers=[self._note])
        return self.trials()

    def begin(self, spec):
        """`run`, in the background."""
        future = Future()

        def work():
            try:
                future.set_result(self.run(spec))
            except Exception as error:
                future.set_exception(error)

        Thread(target=work, daemon=True).start()
        return future

    @contextmanager
    def controller(self, spec, *, uri=None, env=None):
        """`meshtune run` in a process of its own. Its `said()` is what it has printed."""
        where = ["--context", self.namespace.context, "--namespace", self.namespace.name]
        command = [*MESHTUNE, "run", self.write(spec), "--runner", "kubernetes", *where]
        log = self.folder / f"controller-{len(list(self.folder.glob('*.log')))}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*command, "--tracking-uri", uri or self.uri], stdout=output, stderr=output, env=env
            )
        process.said = log.read_text
        try:
            yield process
        finally:
            process.kill()
            process.wait()
            print(log.read_text())

    def trials(self):
        store = Store(self.uri)
        study = store.find("demo", self.namespace.name)
        return store.trials(study) if study else []

    def running(self, count=1):
        """The names of that many running trial pods, once there are."""

        def names():
            pods = self.namespace.get("pods", TRIALS)
            live = [p for p in pods if p["status"]["phase"] == "Running"]
            names = [p["metadata"]["name"] for p in live if "deletionTimestamp" not in p["metadata"]]
            return len(names) >= count and names

        return until(names, f"{count} running trials")

    def tell(self, *pods):
        for pod in pods:
            self.namespace.kubectl("exec", pod, "--", "touch", "/tmp/go", check=False)  # It may end at once.

    def shows(self, text):
        until(lambda: any(text in note for note in set(self.notes)), f"a note that says {text!r}")

    def starts(self):
        """How often each trial's container was started, by the kubelet's account and not meshtune's."""
        started = [e["involvedObject"] for e in self.namespace.get("events") if e["reason"] == "Started"]
        ours = [pod["name"] for pod in started if pod.get("fieldPath") == "spec.containers{trial}"]
        return Counter(int(name.split("-")[2]) for name in ours)

    def assert_clean(self):
        """Nothing runs now, and nothing at all is left once the garbage collector has been."""
        pods = self.namespace.get("pods", TRIALS)
        assert not [pod for pod in pods if pod["status"]["phase"] in ("Pending", "Running")]
        until(lambda: not self.namespace.get("jobs,pods", "meshtune.dev/study"), "Jobs and pods to go", 30)

    def _note(self, status):
        self.epochs = status.history.spent
        self.notes.update(filter(None, [status.note, *(flight.note for flight in status.flights)]))
