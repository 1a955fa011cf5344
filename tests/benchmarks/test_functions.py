import numpy as np
import pytest
from scipy.optimize import minimize

from benchmarks.functions.optimisers import Run, optimise
from benchmarks.functions.problems import PROBLEMS, shift

OPTIMA = {
    "branin-2": [np.pi, 2.275],
    "hartmann-6": [0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573],
    "rosenbrock-4": 2 * shift(4),
    "ackley-5": 5 * shift(5),
    "nonsmooth-5": shift(5),
    "constrained-2": [0.195123, 0.404665],
    "mixed-6": [*shift(3), 13, 3, 2],
    "noisy-3": [0.114614, 0.555649, 0.852547],
    "levy-20": 10 * shift(20),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_stated_minimum_is_right_and_lies_neither_at_the_centre_nor_on_a_bound(name):
    problem, optimum = PROBLEMS[name], np.array(OPTIMA[name])
    low, high = np.array(Run(problem, 0, 1).bounds())
    limits = [{"type": "ineq", "fun": lambda x, c=c: -c(x)} for c in problem.constraints]
    polished = minimize(problem.objective, optimum, method="SLSQP", constraints=limits, tol=1e-14).fun
    assert problem.objective(optimum) == pytest.approx(problem.minimum, abs=1e-5)
    assert polished > problem.minimum - 1e-11
    units = (optimum - low) / (high - low)
    assert 0.05 < units.min() <= units.max() < 0.95
    assert np.abs(units - 0.5).max() > 0.2


def test_regret_ignores_infeasible_points_and_lucky_noise():
    constrained = Run(PROBLEMS["constrained-2"], 0, 2)
    constrained.evaluate({"x00": 0.0, "x01": 0.0})
    constrained.evaluate({"x00": 0.5, "x01": 0.5})
    assert constrained.regrets == pytest.approx([2 - 0.599788, 1 - 0.599788], abs=1e-6)
    noisy = Run(PROBLEMS["noisy-3"], 0, 20)
    seen = [noisy.evaluate(noisy.params(OPTIMA["noisy-3"]))[0] for _ in range(20)]
    assert min(seen) < noisy.problem.minimum - 0.05
    assert noisy.regrets == pytest.approx([0] * 20, abs=1e-6)


def test_a_method_starts_where_the_peers_do_and_spends_the_budget():
    run, first = Run(PROBLEMS["mixed-6"], 3, 12), Run(PROBLEMS["mixed-6"], 3, 1)
    optimise("bayes", run)
    first.evaluate(first.start)
    assert (len(run.regrets), run.regrets[0]) == (12, first.regrets[0])
