import math
import random

import pytest

import meshtune
from meshtune.spec.errors import BadInput
from meshtune.spec.records import Fidelity, State, TrialRecord
from meshtune.study.engine import Engine
from tests.search.driver import bowl, launched, reals, run, settle, study

PLAIN = {"method": "mads", "quadratic": False, "speculative": False}
KINDS = {
    "kind": {"type": "categorical", "choices": ["a", "b"], "default": "a"},
    "x": {"type": "float", "low": 0, "high": 1, "default": 0.3},
}


def origins(history):
    return [trial.origin for trial in history.trials]


def two_kinds(params):
    """Kind b is a little worse where a is at its best, and better elsewhere."""
    x = params["x"]
    return 1 + (x - 0.3) ** 2 if params["kind"] == "a" else 0.9 + 0.6 * (x - 0.8) ** 2


@pytest.mark.parametrize(("directions", "size"), [("n+1", 4), ("2n", 6)])
def test_a_failed_poll_has_all_its_points_and_refines_the_mesh(directions, size):
    space = {name: parameter | {"default": 0.3} for name, parameter in reals(3).items()}
    history = run(study(PLAIN | {"directions": directions}, space, 1 + 3 * size), bowl)
    frames = [trial.notes["frame"] for trial in history.trials[1:]]
    assert frames == pytest.approx([0.1] * size + [0.05] * size + [0.02] * size)


def test_a_success_ends_the_poll_and_is_followed_by_a_longer_step():
    history = run(study(PLAIN | {"speculative": True}, reals(1), 5), lambda params: abs(params["x0"] - 0.05))
    step = origins(history).index("speculative")
    assert [trial.params["x0"] for trial in history.trials[step - 1 : step + 1]] == [0.4, 0.1]


def test_the_model_finds_the_minimum_of_a_quadratic():
    best = run(study("mads", reals(3), 30), bowl).best
    assert best.score < 1e-8
    assert best.origin == "model"


def test_follows_a_ridge_that_no_axis_does():
    def ridge(params):
        return 5 * abs(params["x0"] - params["x1"]) + abs(params["x0"] + params["x1"] - 0.4)

    assert run(study("mads", reals(2), 200), ridge).best.score < 1e-3


@pytest.mark.parametrize("barrier", ["progressive", "extreme"])
def test_converges_to_the_edge_of_a_constraint_from_outside_it(barrier):
    spec = study({"method": "mads", "barrier": barrier}, reals(2), 80, constraints=["radius <= 0.09"])
    best = run(spec, lambda p: {"loss": -p["x0"] - p["x1"], "radius": p["x0"] ** 2 + p["x1"] ** 2}).best
    assert best.score == pytest.approx(-0.3 * math.sqrt(2), abs=2e-3)


def test_converges_to_the_edge_of_a_constraint_on_parameters():
    best = run(study("mads", reals(2), 60, constraints=["x0 + x1 >= 0.9"]), bowl).best
    assert best.params == pytest.approx({"x0": 0.45, "x1": 0.45}, abs=2e-3)


@pytest.mark.parametrize(("trigger", "kind"), [(None, "b"), (0.06, "b"), (0.04, "a")])
def test_descends_from_a_neighbour_only_within_the_trigger(trigger, kind):
    history = run(study({"method": "mads", "trigger": trigger}, KINDS, 14), two_kinds)
    assert origins(history).count("neighbour") >= 1
    assert history.best.params["kind"] == kind


def test_resumes_in_the_middle_of_a_side_descent():
    spec = study("mads", KINDS, 40, parallelism=2)
    resumed = run(spec, two_kinds, reopen_every=1)
    assert any(trial.notes["mads"]["side"] for trial in resumed.trials[1:])
    assert launched(resumed) == launched(run(spec, two_kinds))


def test_a_trial_that_never_ends_holds_nothing_up():
    engine = Engine(study("mads", reals(2), 40, parallelism=2))
    while trial := engine.next():
        if trial.number != 1:
            settle(engine, trial, bowl)
    assert engine.history.best.score < 1e-6


def test_free_workers_do_not_shrink_the_mesh_before_any_result():
    engine = Engine(study("mads", reals(6), 40))
    settle(engine, engine.next(), bowl)
    assert {engine.next().notes["frame"] for _ in range(16)} == {0.1}


def test_restarts_rather_than_polling_noise():
    noise = random.Random(0)
    history = run(study("mads", reals(2), 150), lambda params: bowl(params) + noise.gauss(0, 0.01))
    assert "restart" in origins(history)
    assert min(trial.notes.get("frame", 1) for trial in history.trials) > 1e-5


def test_earlier_results_give_the_start_and_the_first_model():
    points = [{"x0": a / 4, "x1": b / 4} for a in range(4) for b in range(4)]
    prior = [TrialRecord(i, params, State.COMPLETE, bowl(params)) for i, params in enumerate(points)]
    history = run(study("mads", reals(2), 2, warmStart={"study": "earlier", "rerun": 0}), bowl, prior=prior)
    assert launched(history) == [{"x0": 0.25, "x1": 0.25}, pytest.approx({"x0": 0.3, "x1": 0.3})]


@pytest.mark.parametrize(
    ("ranking", "fidelity"),
    [
        ({"preset": "R1"}, Fidelity(25, 1.0)),
        ({"preset": "R2"}, Fidelity(10, 1.0)),
        ({"preset": "R3"}, Fidelity(200, 0.2)),
        ({"preset": "R4"}, Fidelity(200, 0.1)),
        ({"epochs": 7, "dataFraction": 0.5}, Fidelity(7, 0.5)),
    ],
)
def test_ranking_presets(ranking, fidelity):
    spec = study({"method": "mads", "ranking": ranking}, reals(1), trial={"maxEpochs": 200})
    assert spec.search.ranking.fidelity(spec) == fidelity


@pytest.mark.parametrize(
    ("ranking", "trial", "message"),
    [
        ({"preset": "R1"}, {}, "needs trial.maxEpochs"),
        ({"epochs": 10}, {"maxEpochs": 10}, "must be cheaper"),
        ({"preset": "R1", "epochs": 1}, {"maxEpochs": 10}, "either a preset"),
    ],
)
def test_refuses_a_ranking_that_makes_no_sense(ranking, trial, message):
    with pytest.raises(BadInput, match=message):
        study({"method": "mads", "ranking": ranking}, reals(1), trial=trial)


def test_cheap_trainings_order_the_poll_and_are_charged_but_never_best():
    def train(trial):
        for _ in trial.epochs():
            trial.report(loss=bowl(trial.params) - 10 * (trial.data_fraction < 1))

    search = PLAIN | {"directions": "2n", "ranking": {"epochs": 2, "dataFraction": 0.5}}
    tuning = meshtune.Study(study(search, reals(2), trial={"maxEpochs": 4}, budget={"epochs": 12}))
    tuning.optimize(train)
    start, *cheap, promoted = tuning.trials
    assert [trial.fidelity for trial in cheap] == [Fidelity(2, 0.5)] * 4
    assert promoted.params == min(cheap, key=lambda trial: trial.score).params
    assert promoted.score < start.score
    assert tuning.best is promoted
