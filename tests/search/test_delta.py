"""Delta-DOGS and Delta-MADS."""

import math
from itertools import pairwise

import pytest

from meshtune.spec.errors import BadInput
from tests.search.driver import bowl, launched, reals, run, study


def two_wells(params):
    """A broad well of depth 1 in the middle, and one of depth 2 near a corner."""
    x = params["x0"], params["x1"]
    return -math.exp(-20 * math.dist(x, (0.5, 0.5)) ** 2) - 2 * math.exp(
        -40 * math.dist(x, (0.88, 0.15)) ** 2
    )


@pytest.mark.parametrize(
    "search",
    [
        {"method": "delta-dogs"},
        {"method": "delta-dogs", "target": -2.1},
        {"method": "delta-mads", "target": -2.1, "epsilon": 0.01},
    ],
)
def test_finds_the_deeper_well(search):
    assert run(study(search, reals(2), 50), two_wells).best.score < -1.9


def test_delta_dogs_keeps_to_a_grid_that_it_halves():
    history = run(study({"method": "delta-dogs", "target": 0}, reals(2), 20), bowl)
    sizes = [trial.notes.get("mesh", 1 / 8) for trial in history.trials]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] == 1 / 8 > sizes[-1]
    for params, size in zip(launched(history), sizes, strict=True):
        assert all((value / size).is_integer() for value in params.values())


def test_a_target_is_in_the_objectives_own_units():
    low = study({"method": "delta-dogs", "target": -2}, reals(2), 12)
    high = study("delta-dogs", reals(2), 12, objective={"metric": "loss", "direction": "maximize", "goal": 2})
    assert launched(run(low, bowl)) == launched(run(high, lambda params: -bowl(params)))


def test_delta_dogs_refuses_what_it_cannot_triangulate():
    with pytest.raises(BadInput, match="not 7; use delta-mads"):
        study("delta-dogs", reals(7))


def test_the_target_moves_down_when_reached_and_else_up():
    history = run(study({"method": "delta-mads", "target": 0.25, "epsilon": 0.1}, reals(2), 40), bowl)
    targets = list(
        dict(trial.notes["target"] for trial in history.trials if "target" in trial.notes).values()
    )
    assert targets[:6] == pytest.approx([0.25, 0.15, 0.05, -0.05, 0.05, -0.05])
    assert all(abs(b - a) == pytest.approx(0.1) for a, b in pairwise(targets))


def test_delta_mads_searches_a_few_floats_and_freezes_the_rest():
    space = reals(12) | {"k": {"type": "int", "low": 0, "high": 9}}
    history = run(study({"method": "delta-mads", "subspace": 3}, space, 30), bowl)
    varied = []
    for trial in (trial for trial in history.trials if trial.origin == "delta-dogs"):
        centre = min(history.trials[: trial.number], key=history.loss).params
        varied.append({name for name in centre if centre[name] != trial.params[name]})
    assert all(len(names) <= 3 and "k" not in names for names in varied)
    assert len(set().union(*varied)) > 3
