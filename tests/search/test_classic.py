"""Sobol, Nelder-Mead and Powell."""

import numpy as np
import pytest
from scipy import optimize

from tests.search.driver import bowl, launched, reals, run, study


def test_sobol_puts_one_point_in_each_cell():
    points = launched(run(study("sobol", reals(2), 16, parallelism=4), bowl, reopen_every=5))
    assert len({(int(4 * p["x0"]), int(4 * p["x1"])) for p in points}) == 16


def test_nelder_mead_evaluates_the_points_that_scipy_would():
    asked, simplex = [], [[0.5, 0.5], [0.75, 0.5], [0.5, 0.75]]

    def function(x):
        asked.append(x.copy())
        return optimize.rosen(1.4 * x)

    optimize.minimize(function, simplex[0], method="Nelder-Mead", options={"initial_simplex": simplex})
    history = run(
        study("nelder-mead", reals(2), 25), lambda p: optimize.rosen(1.4 * np.array([p["x0"], p["x1"]]))
    )
    distinct = list(dict.fromkeys(tuple(x.round(10)) for x in asked))
    assert np.array([[p["x0"], p["x1"]] for p in launched(history)]) == pytest.approx(np.array(distinct[:25]))


@pytest.mark.parametrize("method", ["nelder-mead", "powell"])
def test_finds_a_minimum_on_a_bound(method):
    best = run(study(method, reals(2), 80), lambda p: (p["x0"] + 1) ** 2 + (p["x1"] - 0.3) ** 2).best
    assert best.params == pytest.approx({"x0": 0, "x1": 0.3}, abs=0.01)


@pytest.mark.parametrize("method", ["nelder-mead", "powell"])
def test_starts_again_when_a_descent_ends_and_for_each_worker(method):
    def restarts(trials, parallelism):
        history = run(study(method, reals(1), trials, parallelism=parallelism), bowl)
        return [trial.number for trial in history.trials if trial.origin == "restart"]

    assert restarts(40, 1)[0] > 5
    assert restarts(4, 4) == [1, 2, 3]


def test_a_start_with_many_digits_is_evaluated_once():
    space = {"x0": {"type": "float", "low": 0, "high": 1, "default": 1 / 3}}
    assert abs(launched(run(study("nelder-mead", space, 2), bowl))[1]["x0"] - 1 / 3) > 0.1
