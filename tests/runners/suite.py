"""What every runner must do. A subclass says how to run a study of `trainer` on its runner."""

import inspect

import pytest

from meshtune.spec.records import Cause, State


def trainer(trial):
    """Misbehaves as its parameters say. It must stand alone, since runners ship its source."""
    import time

    mode, x = trial.params["mode"], trial.params.get("x", 0.5)
    if trial.first_epoch > 1:
        assert (trial.checkpoint_dir / "epoch").read_text() == str(trial.first_epoch - 1)
    for epoch in trial.epochs():
        if mode == "crash":
            raise RuntimeError("the trainer broke")
        if mode == "oom":
            raise RuntimeError("CUDA out of memory. Tried to allocate 2 GiB")
        if mode == "hang":
            time.sleep(600)
        if mode == "slow" and epoch > 1:
            time.sleep(1)
        if trial.resumable:
            (trial.checkpoint_dir / "epoch").write_text(str(epoch))
        if mode == "silent":
            trial.report(other=1)
        else:
            trial.report(loss=float("nan") if mode == "nan" and epoch == 2 else x / epoch, size=7)


SCRIPT = f"{inspect.getsource(trainer)}\nimport meshtune\ntrainer(meshtune.current_trial())"


def study(*modes, x=(0.5,), **changes):
    return {
        "objective": {"metric": "loss", "direction": "minimize"},
        "space": {
            "mode": {"type": "categorical", "choices": list(modes)},
            "x": {"type": "categorical", "choices": list(x)},
        },
        "budget": {"trials": 20},
        "search": {"method": "grid"},
        "stopping": {"method": "none"},
        **changes,
        "trial": {"maxEpochs": 3, "retries": 0, "gracePeriod": 2, **changes.get("trial", {})},
    }


def by_mode(trials):
    return {trial.params["mode"]: trial for trial in trials}


class PauseOnce:
    """A search method that pauses its one trial after an epoch, and then has it finish."""

    def __init__(self, history):
        self.history = history

    def propose(self):
        from meshtune.search.base import Idle, Resume, Start

        if not self.history.trials:
            return Start({"mode": "good", "x": 0.5}, "test", until=1)
        return Resume(0) if self.history.paused else Idle.EXHAUSTED


class StopAtOnce:
    def judge(self, trial):
        return "it is hopeless"


class RunnerSuite:
    timeout = 3
    """Long enough for a good trial."""

    def run(self, spec):
        """Run the study in this process, with `trainer` or `python -c SCRIPT`, and return its trials."""
        raise NotImplementedError

    @pytest.fixture
    def replace(self, monkeypatch):
        """Swap in a method whose decisions are known beforehand."""
        from meshtune.study import methods

        def swap(search=None, stopper=None):
            build = methods.build

            def swapped(space, history):
                built = build(space, history)
                return search(history) if search else built[0], stopper or built[1]

            monkeypatch.setattr(methods, "build", swapped)

        return swap

    def test_every_epoch_and_metric_arrives(self):
        trials = self.run(study("good", x=(0.3, -7.5e-05)))
        assert [trial.state for trial in trials] == [State.COMPLETE] * 2
        for trial in trials:
            assert trial.curve == {epoch: trial.params["x"] / epoch for epoch in (1, 2, 3)}
            assert trial.score == min(trial.curve.values())
            assert trial.metrics["size"] == 7

    def test_a_bad_trial_fails_alone_with_its_cause(self):
        trials = by_mode(self.run(study("crash", "oom", "nan", "silent", "good")))
        assert trials.pop("good").state is State.COMPLETE
        assert {mode: (trial.state, trial.cause, trial.score) for mode, trial in trials.items()} == {
            "crash": (State.FAILED, Cause.CRASHED, None),
            "oom": (State.FAILED, Cause.OUT_OF_MEMORY, None),
            "nan": (State.FAILED, Cause.DIVERGED, None),
            "silent": (State.FAILED, Cause.NO_METRIC, None),
        }
        assert "the trainer broke" in trials["crash"].reason
        assert "Traceback" in trials["crash"].log
        assert "never reported loss; seen instead: other" in trials["silent"].reason

    def test_a_hang_ends_at_the_timeout(self):
        trials = by_mode(self.run(study("hang", "good", trial={"timeout": self.timeout})))
        assert trials["hang"].cause is Cause.TIMEOUT
        assert trials["good"].state is State.COMPLETE

    def test_a_crash_is_retried(self):
        trials = by_mode(self.run(study("crash", "good", trial={"retries": 1})))
        assert (trials["crash"].launches, trials["crash"].cause) == (2, Cause.CRASHED)

    def test_a_stopped_trial_ends_and_keeps_its_score(self, replace):
        replace(stopper=StopAtOnce())
        (trial,) = self.run(study("slow", trial={"maxEpochs": 1000}))
        assert (trial.state, trial.reason) == (State.STOPPED, "it is hopeless")
        assert (trial.curve, trial.score) == ({1: 0.5}, 0.5)

    def test_a_paused_trial_resumes_from_its_checkpoint(self, replace):
        replace(search=PauseOnce)
        (trial,) = self.run(study("good", trial={"resumable": True}))
        assert (trial.state, trial.launches, trial.cost) == (State.COMPLETE, 2, 3)
        assert list(trial.curve) == [1, 2, 3]

    def test_the_budget_of_epochs_is_never_exceeded(self):
        trials = self.run(study("good", x=(1, 2, 3), budget={"epochs": 5}))
        assert [(trial.state, trial.epochs) for trial in trials] == [(State.COMPLETE, 3), (State.STOPPED, 2)]
