import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune.space import Space
from tests.helpers import parsed

RICH = {
    "lr": {"type": "float", "low": 1e-5, "high": 1, "log": True, "default": 0.003},
    "narrow": {"type": "float", "low": 1e6, "high": 1e6 + 1e-3},
    "batch": {"type": "int", "low": 16, "high": 512, "log": True},
    "stride": {"type": "int", "low": -4, "high": 9, "step": 4},
    "dropout": {"type": "float", "low": 0.1, "high": 0.7, "step": 0.1},
    "single": {"type": "float", "low": -2, "high": -2},
    "opt": {"type": "categorical", "choices": ["sgd", "adam", True, 1, None, [1, 2]]},
    "momentum": {"type": "int", "low": 0, "high": 1, "when": {"opt": ["sgd", True]}},
    "a_nesterov": {"type": "categorical", "choices": [False, True], "when": {"momentum": [1]}},
    "data": {"type": "constant", "value": "digits"},
    "layers": {
        "type": "blocks",
        "min": 0,
        "max": 3,
        "default": [{"width": 9}],
        "space": {
            "width": {"type": "int", "low": 8, "high": 64},
            "kind": {"type": "categorical", "choices": ["conv", "dense"]},
            "kernel": {"type": "int", "low": 1, "high": 3, "when": {"kind": ["conv"], "opt": ["sgd"]}},
        },
    },
}
SPACE = Space(parsed(space=RICH))
points = st.lists(st.floats(-0.2, 1.2), min_size=len(SPACE), max_size=len(SPACE)).map(np.array)


def space_of(**parameters):
    return Space(parsed(space=parameters))


@given(points)
def test_a_decoded_point_is_a_valid_configuration(point):
    params = SPACE.decode(point)
    assert json.dumps(SPACE.admit(params)) == json.dumps(params)
    assert ("momentum" in params) == (params["opt"] == "sgd" or params["opt"] is True)
    assert ("a_nesterov" in params) == (params.get("momentum") == 1)
    for layer in params["layers"]:
        assert ("kernel" in layer) == (layer["kind"] == "conv" and params["opt"] == "sgd")


@given(points)
def test_encoding_undoes_decoding(point):
    params = SPACE.decode(point)
    assert SPACE.decode(SPACE.encode(params)) == params
    np.testing.assert_allclose(SPACE.snap(point[None])[0], SPACE.encode(params), atol=1e-6)


def test_the_start_is_the_defaults_to_the_digit():
    start = SPACE.start()
    assert (start["lr"], start["data"], start["opt"]) == (0.003, "digits", "sgd")
    assert start["layers"] == [{"width": 9, "kind": "conv", "kernel": 2}]


def test_steps_give_round_values_and_reach_the_top():
    values = [params["x"] for params in space_of(x=RICH["dropout"]).product()]
    assert values == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    assert [params["x"] for params in space_of(x=RICH["stride"]).product()] == [-4, 0, 4, 8]


def test_uniform_points_are_uniform_on_each_scale():
    space = space_of(lr=RICH["lr"], n={"type": "int", "low": 1, "high": 4})
    draws = [space.decode(np.array([u, u])) for u in (np.arange(1000) + 0.5) / 1000]
    assert set(Counter(params["n"] for params in draws).values()) == {250}
    assert set(Counter(np.floor(np.log10(params["lr"])) for params in draws).values()) == {200}


def test_a_finite_space_lists_each_configuration_once():
    pair = {"type": "int", "low": 0, "high": 1}
    space = space_of(
        a=pair, b=pair | {"when": {"a": [1]}}, c={"type": "blocks", "min": 0, "max": 2, "space": {"w": pair}}
    )
    listed = [json.dumps(params) for params in space.product()]
    assert len(listed) == len(set(listed)) == 3 * (1 + 2 + 4)


@pytest.mark.parametrize(
    "params", [{"lr": 2}, {"stride": 1}, {"opt": "rms"}, {"rl": 1}, {"layers": [{"w": 1}]}]
)
def test_values_from_outside_the_space_are_refused(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        SPACE.admit(params)
