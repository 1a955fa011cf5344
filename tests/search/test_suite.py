"""What every search method owes its users."""

import math
from typing import get_args

import pytest

from meshtune.space import Space
from meshtune.spec.errors import BadInput
from meshtune.spec.parameters import identity
from meshtune.spec.records import Cause, State, TrialRecord
from meshtune.spec.search import SearchSettings
from meshtune.study.engine import Engine
from tests.search.driver import bowl, launched, reals, run, settle, study

METHODS = [get_args(s.model_fields["method"].annotation)[0] for s in get_args(get_args(SearchSettings)[0])]
BLIND = {"grid", "random", "sobol"}
BOXED = {"nelder-mead", "powell", "delta-dogs"}

SCALES = {
    "rate": {"type": "float", "low": 1e-6, "high": 1, "log": True},
    "share": {"type": "float", "low": -1, "high": 0.95, "step": 0.25},
    "width": {"type": "int", "low": 8, "high": 512, "step": 8, "log": True},
    "fixed": {"type": "float", "low": 2, "high": 2},
}
STRUCTURED = {
    "optimizer": {"type": "categorical", "choices": ["sgd", "adam", "lion"]},
    "momentum": {"type": "float", "low": 0, "high": 1, "when": {"optimizer": ["sgd"]}},
    "layers": {
        "type": "blocks",
        "min": 0,
        "max": 3,
        "space": {"width": {"type": "int", "low": 1, "high": 9}},
    },
    "name": {"type": "constant", "value": "net"},
}


def scaled(params):
    return (math.log10(params["rate"]) + 4) ** 2 + params["share"] ** 2 + math.log(params["width"] / 40) ** 2


def structured(params):
    return params.get("momentum", 0.4) + sum((layer["width"] - 4) ** 2 / 20 - 1 for layer in params["layers"])


def assert_sound(history):
    space, configurations = Space(history.spec), launched(history)
    assert len(set(map(identity, configurations))) == len(configurations), "a configuration was repeated"
    for params in configurations:
        assert space.admit(params) == params
        assert space.allows(params)


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.mark.parametrize("parallelism", [1, 8])
def test_keeps_to_bounds_and_scales_without_repeats(method, parallelism):
    search = {"method": "grid", "order": "random"} if method == "grid" else method
    history = run(study(search, SCALES, 24, parallelism=parallelism), scaled)
    assert len(history.finished) == 24
    assert_sound(history)
    assert all(type(params["width"]) is int for params in launched(history))
    # On a linear scale, one draw in a hundred would come this low.
    assert sum(params["rate"] < 0.01 for params in launched(history)) >= 8


def test_a_seed_repeats_a_study(method):
    first, again, other = (
        launched(run(study(method, reals(2), 14, seed=s, parallelism=2), bowl)) for s in (1, 1, 2)
    )
    assert first == again
    assert (first == other) == (method == "grid")


@pytest.mark.parametrize("parallelism", [1, 4])
def test_an_interrupted_study_goes_on_as_if_it_had_not_been(method, parallelism):
    spec = study(method, reals(2), 20, parallelism=parallelism)
    resumed = run(spec, bowl, reopen_every=3)
    assert_sound(resumed)
    assert launched(resumed) == launched(run(spec, bowl))


@pytest.mark.parametrize("direction", ["minimize", "maximize"])
def test_finds_a_good_score_in_either_direction(method, direction):
    sign = 1 if direction == "minimize" else -1
    spec = study(method, reals(2), 25, objective={"metric": "loss", "direction": direction})
    best = run(spec, lambda params: sign * bowl(params)).best
    assert abs(best.score) < (0.1 if method in BLIND else 0.006)


def test_survives_crashes_nans_and_a_start_that_fails(method):
    def function(params):
        return None if params["x0"] > 0.8 else math.nan if params["x1"] > 0.8 else bowl(params)

    space = {name: parameter | {"default": 0.9} for name, parameter in reals(2).items()}
    history = run(study(method, space, 24, parallelism=2), function)
    assert len(history.finished) == 24
    assert_sound(history)
    assert any(trial.state is State.FAILED for trial in history.trials)
    assert history.best.score < 0.1


def test_leaves_a_start_that_breaks_constraints(method):
    space = {name: parameter | {"default": 0.8} for name, parameter in reals(2).items()}
    spec = study(method, space, 20, constraints=["x0 + x1 <= 1.5", "size <= 0.25"])
    history = run(spec, lambda params: {"loss": bowl(params), "size": params["x0"]})
    assert_sound(history)
    assert history.best.params["x0"] <= 0.25


def test_survives_equal_scores(method):
    history = run(study(method, reals(2), 20), lambda params: 1.0)
    assert len(history.finished) == 20
    assert_sound(history)


@pytest.mark.parametrize("parallelism", [1, 8])
def test_ends_when_a_finite_space_is_exhausted(method, parallelism):
    space = {
        "a": {"type": "int", "low": 1, "high": 4},
        "b": {"type": "categorical", "choices": [1, 2, 4], "ordered": True},
    }
    history = run(study(method, space, 100, parallelism=parallelism, constraints=["a + b < 8"]), bowl)
    assert len(history.finished) == 11
    assert_sound(history)


def test_ends_after_the_only_configuration(method):
    history = run(study(method, {"a": {"type": "constant", "value": 1}}, 5, parallelism=2), bowl)
    assert launched(history) == [{"a": 1}]


def test_handles_categories_conditions_and_blocks_or_refuses_them(method):
    if method in BOXED:
        for name in ("optimizer", "layers"):
            with pytest.raises(BadInput, match=f"{name}.*use mads"):
                study(method, {name: STRUCTURED[name]})
        return
    search = {"method": "grid", "order": "random"} if method == "grid" else method
    history = run(study(search, STRUCTURED, 40, parallelism=3), structured)
    assert len(history.finished) == 40
    assert_sound(history)
    assert len({params["optimizer"] for params in launched(history)}) > 1
    assert len({len(params["layers"]) for params in launched(history)}) > 1


def test_repeats_each_configuration_as_often_as_asked(method):
    history = run(study(method, reals(2), 24, replicates=2, parallelism=3), bowl, reopen_every=7)
    assert [len(history.replicates(params)) for params in launched(history)] == [2] * 24


def test_goes_on_after_a_trial_that_never_started(method):
    engine = Engine(study(method, reals(2), 12))
    while trial := engine.next():
        if trial.number == 5:
            engine.end(trial, Cause.NOT_STARTED, "no node was free")
        else:
            settle(engine, trial, bowl)
    assert len({identity(trial.params) for trial in engine.history.finished}) == 12


def test_takes_a_warm_start(method):
    points = [{"x0": a / 4, "x1": b / 4} for a in range(4) for b in range(4)]
    prior = [TrialRecord(i, params, State.COMPLETE, bowl(params) - 5) for i, params in enumerate(points)]
    history = run(study(method, reals(2), 12, warmStart={"study": "earlier"}), bowl, prior=prior)
    assert len(history.finished) == 12
    assert_sound(history)
    assert 0 <= history.best.score <= bowl({"x0": 0.25, "x1": 0.25})
