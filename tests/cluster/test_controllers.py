"""Controllers: in a pod, killed, frozen, interrupted, and two at once."""

import json
import random
import signal
import time

import pytest

from meshtune.runners.kubernetes.site import RULES
from meshtune.spec.records import State
from tests.cluster.cluster import RESTRICTED, image, until
from tests.cluster.studies import GPU, TRIALS, UNTIL_TOLD, assert_all_complete, epochs, settings

pytestmark = pytest.mark.cluster


def run_in_a_pod(namespace, uri, file, rules=RULES):
    """Run a study file under a service account with these rights. Returns the exit status and the log."""
    rbac, named = "rbac.authorization.k8s.io", {"metadata": {"name": "controller"}}
    container = {
        "name": "controller",
        "image": image("controller"),
        "command": ["meshtune", "run", "/study/study.yaml", "--runner", "kubernetes", "--tracking-uri", uri],
        "securityContext": RESTRICTED,
        "volumeMounts": [{"name": "study", "mountPath": "/study"}],
    }
    namespace.kubectl("create", "configmap", "study", f"--from-file=study.yaml={file}")
    namespace.apply(
        {"apiVersion": "v1", "kind": "ServiceAccount", **named},
        {"apiVersion": f"{rbac}/v1", "kind": "Role", **named, "rules": rules},
        {
            "apiVersion": f"{rbac}/v1",
            "kind": "RoleBinding",
            **named,
            "roleRef": {"apiGroup": rbac, "kind": "Role", "name": "controller"},
            "subjects": [{"kind": "ServiceAccount", "name": "controller"}],
        },
        {
            "apiVersion": "v1",
            "kind": "Pod",
            **named,
            "spec": {
                "serviceAccountName": "controller",
                "restartPolicy": "Never",
                "containers": [container],
                "volumes": [{"name": "study", "configMap": {"name": "study"}}],
            },
        },
    )
    status = ["get", "pod", "controller", "-o", "jsonpath={..state.terminated.exitCode}"]
    code = until(lambda: namespace.kubectl(*status), "the controller to end", timeout=550, every=1)
    return int(code), namespace.kubectl("logs", "controller")


def test_a_controller_pod_runs_a_study_on_gpus_and_stops_the_losers(bench, mlflow):
    # Only the first two would ever end by themselves.
    script = (
        '[ "$MLFLOW_RUN_ID" ] || exit 1; '
        'for e in $(seq 10); do echo "epoch=$e loss=${trial.number}.$((99 - e))"; done; '
        "[ ${trial.number} -lt 2 ] || sleep 3600"
    )
    trial = {"resources": GPU, "maxEpochs": 10}
    file = bench.write(settings(script, 4, trial=trial, stopping={"method": "median", "minTrials": 2}))
    status, log = run_in_a_pod(bench.namespace, mlflow.uri, file)
    assert status == 0, log
    assert [trial.state for trial in bench.trials()] == [State.COMPLETE] * 2 + [State.STOPPED] * 2
    assert bench.starts() == dict.fromkeys(range(4), 1)
    bench.assert_clean()


def test_missing_rights_are_named(bench, mlflow):
    rules = [rule for rule in RULES if rule["resources"] != ["pods/log"]]
    status, log = run_in_a_pod(bench.namespace, mlflow.uri, bench.write(settings(epochs())), rules)
    assert status == 2
    assert "may not get pods/log" in log
    assert not bench.trials()


def test_a_controller_is_killed_twenty_times(bench):
    spec, chance = settings(epochs("sleep 1"), 60, parallelism=2), random.Random(0)
    for _ in range(20):
        with bench.controller(spec) as controller:
            until(lambda: "demo: " in controller.said(), "the controller to take over", every=0.05)
            time.sleep(chance.uniform(0, 2))
            assert controller.poll() is None
    count = len(bench.trials()) + 2
    assert count > 10
    with bench.controller(spec | {"budget": {"trials": count}}) as controller:
        assert controller.wait(180) == 0
    assert_all_complete(bench.trials(), count)
    assert bench.starts() == dict.fromkeys(range(count), 1)
    bench.assert_clean()


def test_of_two_controllers_that_start_together_one_is_refused(bench):
    spec = settings(epochs(UNTIL_TOLD))
    with bench.controller(spec) as one, bench.controller(spec) as other:
        until(lambda: one.poll() is not None or other.poll() is not None, "one to give up")
        loser, winner = (one, other) if other.poll() is None else (other, one)
        assert loser.returncode == 2
        assert "another controller" in loser.said()
        bench.tell(*bench.running())
        assert winner.wait(120) == 0
    assert_all_complete(bench.trials(), 1)
    assert bench.starts() == {0: 1}
    bench.assert_clean()


def test_a_controller_that_wakes_to_find_its_lock_taken_touches_nothing(bench):
    spec = settings(epochs(UNTIL_TOLD), 2, parallelism=2)
    with bench.controller(spec) as frozen:
        first, second = bench.running(2)
        frozen.send_signal(signal.SIGSTOP)
        successor = bench.begin(spec)
        bench.tell(first)
        until(lambda: any(trial.finished for trial in bench.trials()), "the successor to store a result")
        frozen.send_signal(signal.SIGCONT)
        assert frozen.wait(60) == 1
        assert "lost the study" in frozen.said()
    assert sorted(trial.state for trial in bench.trials()) == [State.COMPLETE, State.RUNNING]
    assert bench.running() == [second]
    bench.tell(second)
    assert_all_complete(successor.result(120), 2)
    assert bench.starts() == {0: 1, 1: 1}
    bench.assert_clean()


def test_trials_outlast_their_deadline_only_while_they_have_a_controller(bench):
    spec = settings(epochs(UNTIL_TOLD), trial={"orphanTimeout": 15, "resources": GPU})
    with bench.controller(spec):
        pods = bench.running()
        time.sleep(20)
        assert bench.running() == pods
    until(lambda: not bench.namespace.get("pods"), "the orphan to end")
    assert "DeadlineExceeded" in json.dumps(bench.namespace.get("jobs", TRIALS))

    run = bench.begin(spec)
    bench.tell(*bench.running())
    trials = run.result(120)
    assert_all_complete(trials, 1)
    assert (trials[0].launches, trials[0].cost) == (2, 3)
    bench.assert_clean()


def test_ctrl_c_leaves_nothing_running_and_the_study_continues(bench):
    spec = settings(epochs(UNTIL_TOLD), 2, parallelism=2)
    with bench.controller(spec) as controller:
        bench.running(2)
        controller.send_signal(signal.SIGINT)
        assert controller.wait(60) == 130
    bench.assert_clean()
    run = bench.begin(spec)
    bench.tell(*bench.running(2))
    assert_all_complete(run.result(120), 2)
