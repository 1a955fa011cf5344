import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune.runners.replay import ReplayRunner
from meshtune.search.base import Idle, Start
from meshtune.spec.records import Fidelity, State
from meshtune.stopping.base import Never
from meshtune.study import methods
from meshtune.study.engine import Engine
from meshtune.study.loop import Loop
from tests.helpers import parsed


def replay(spec, observers=(), **timing):
    runner = ReplayRunner("loss", lambda p: [p["x"] + 1 / e for e in range(1, 11)], **timing)
    return Loop(Engine(spec), runner, clock=runner.clock, observers=observers).run()


@given(st.integers(1, 120), st.integers(1, 8), st.sampled_from(["none", "median", "asha"]))
def test_the_budget_of_epochs_is_spent_exactly(epochs, workers, rule):
    changes = {"parallelism": workers, "stopping": {"method": rule}, "trial": {"maxEpochs": 10}}
    history = replay(
        parsed(budget={"epochs": epochs}, **changes), epoch_seconds=lambda p: 0.5 + p["x"]
    ).history
    assert sum(trial.epochs for trial in history.trials) == epochs
    assert not history.unfinished


def test_no_worker_waits_for_another():
    busy = []
    spec = parsed(budget={"trials": 40}, parallelism=4, trial={"maxEpochs": 10})
    status = replay(
        spec, [lambda status: busy.append(len(status.flights))], epoch_seconds=lambda p: 1 + 9 * p["x"]
    )
    trials = status.history.trials
    ends = sorted(trial.updated for trial in trials)
    assert [trial.started for trial in trials] == pytest.approx([0] * 4 + ends[:36])
    assert max(busy) == 4


def test_time_is_recorded():
    (trial,) = replay(parsed(budget={"trials": 1}, trial={"maxEpochs": 10}), start_seconds=5).history.trials
    assert (trial.startup, trial.seconds) == (6, 15)


def test_a_surrogate_costs_its_share_and_is_never_best(monkeypatch):
    moves = [Start({"x": 0.0}, "rank", fidelity=Fidelity(8, 0.25)), Start({"x": 1.0}, "poll"), Idle.EXHAUSTED]

    class Scripted:
        def propose(self):
            return moves.pop(0) if len(moves) > 1 else moves[0]

    monkeypatch.setattr(methods, "build", lambda space, history: (Scripted(), Never()))
    history = replay(parsed(trial={"maxEpochs": 10})).history
    assert [(trial.state, trial.epochs) for trial in history.trials] == [
        (State.COMPLETE, 8),
        (State.COMPLETE, 10),
    ]
    assert (history.spent, history.best.number) == (12, 1)
