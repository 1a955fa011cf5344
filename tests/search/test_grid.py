import pytest

from meshtune.spec.errors import BadInput
from meshtune.spec.parameters import identity
from tests.search.driver import launched, reals, run, study


def grid(space, trials=1_000, constraints=(), **settings):
    spec = study({"method": "grid", **settings}, space, trials, constraints=list(constraints))
    return launched(run(spec, lambda params: 0.0))


@pytest.mark.parametrize(
    ("parameter", "settings", "values"),
    [
        ({"type": "float", "low": 0, "high": 1}, {}, [0, 0.25, 0.5, 0.75, 1]),
        ({"type": "float", "low": 1e-4, "high": 0.1, "log": True}, {"points": 4}, [1e-4, 1e-3, 0.01, 0.1]),
        ({"type": "int", "low": 16, "high": 256, "log": True}, {}, [16, 32, 64, 128, 256]),
        ({"type": "int", "low": 1, "high": 7}, {}, [1, 2, 3, 4, 5, 6, 7]),
        ({"type": "int", "low": 1, "high": 7}, {"points": 2, "pointsFor": {"a": 3}}, [1, 4, 7]),
        ({"type": "float", "low": 0.1, "high": 0.35, "step": 0.1}, {"points": 9}, [0.1, 0.2, 0.3]),
        ({"type": "categorical", "choices": ["c", "b", "a"]}, {"points": 2}, ["c", "b", "a"]),
    ],
)
def test_values(parameter, settings, values):
    assert [params["a"] for params in grid({"a": parameter}, **settings)] == values


def test_an_inactive_parameter_does_not_multiply_the_grid():
    space = {
        "kind": {"type": "categorical", "choices": ["a", "b"]},
        "x": {"type": "float", "low": 0, "high": 1, "when": {"kind": ["a"]}},
        "layers": {"type": "blocks", "min": 0, "max": 2, "space": reals(1)},
    }
    assert len(grid(space, pointsFor={"layers.x0": 2})) == (5 + 1) * (1 + 2 + 4)


def test_random_order_covers_the_same_grid():
    ordered, shuffled = grid(reals(2)), grid(reals(2), order="random")
    assert shuffled != ordered
    assert sorted(shuffled, key=identity) == sorted(ordered, key=identity)


def test_a_grid_may_be_too_large_to_list():
    assert len(grid(reals(40), 5)) == len(grid(reals(40), 5, order="random")) == 5


def test_refuses_points_for_an_unknown_parameter():
    with pytest.raises(BadInput, match="did you mean 'x0'"):
        grid(reals(1), pointsFor={"x00": 3})
