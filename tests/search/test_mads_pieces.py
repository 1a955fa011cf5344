import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

from meshtune.search.mads.barrier import Barrier, Outcome
from meshtune.search.mads.mesh import Mesh
from meshtune.search.mads.neighbours import neighbours
from meshtune.search.mads.poll import angles, basis, closings, polled_axes, reach
from meshtune.space import Space
from meshtune.spec.history import Result
from meshtune.spec.records import TrialRecord
from tests.search.driver import reals, study


def space_of(parameters, **more):
    return Space(study("mads", parameters, **more))


@st.composite
def meshes(draw):
    """A space of reals and integers, its mesh after some successes and failures, and a generator."""
    highs = draw(st.lists(st.integers(1, 5_000), max_size=3))
    integers = {f"k{i}": {"type": "int", "low": 0, "high": high} for i, high in enumerate(highs)}
    space = space_of(reals(draw(st.integers(1, 6))) | integers)
    rng, axes = np.random.default_rng(draw(st.integers(0, 2**32))), np.arange(len(space))
    mesh = Mesh.of(space, draw(st.sampled_from([0.02, 0.1, 0.5])))
    for success in draw(st.lists(st.booleans(), max_size=12)):
        mesh = mesh.enlarged(rng.choice(basis(mesh, axes, rng))) if success else mesh.refined(axes)
    return space, mesh, axes, rng


def spans_positively(steps):
    """Whether every axis, either way, is a sum of the steps with weights of at least 0."""
    identity = np.eye(steps.shape[1])
    return all(nnls(steps.T, target)[1] < 1e-8 for target in np.vstack([identity, -identity]))


def whole(numbers):
    return np.allclose(numbers, np.rint(numbers), rtol=0, atol=1e-4)


@given(meshes())
def test_poll_directions_span_positively(drawn):
    _, mesh, axes, rng = drawn
    steps = basis(mesh, axes, rng) * rng.choice([-1, 1], size=(len(axes), 1))
    assert not spans_positively(steps / mesh.frame)
    assert spans_positively(np.vstack([steps, -steps]) / mesh.frame)
    for closing in closings(steps, mesh, axes, rng)[:4]:
        assert spans_positively(np.vstack([steps, closing]) / mesh.frame)


@given(meshes())
def test_poll_points_lie_on_the_mesh_or_a_bound(drawn):
    space, mesh, axes, rng = drawn
    centre, steps = space.snap(rng.random(len(space))), basis(mesh, axes, rng)
    assert np.allclose(np.abs(steps / mesh.frame).max(axis=1), 1), "each step ends on the frame"
    points = reach(space, mesh, centre, axes, np.vstack([steps, -steps, closings(steps, mesh, axes, rng)]))
    low, high = space.snap(np.zeros(len(space))), space.snap(np.ones(len(space)))
    assert ((low <= points) & (points <= high)).all()
    assert whole(((points - centre) / mesh.size)[(low < points) & (points < high)])


def test_directions_are_orthogonal_on_a_fine_mesh():
    mesh = Mesh.of(space_of(reals(5))).at([-15] * 5)
    steps = basis(mesh, np.arange(5), np.random.default_rng(0))
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    assert steps @ steps.T == pytest.approx(np.eye(5), abs=1e-3)


def test_the_mesh_goes_down_the_ladder_and_stops_at_whole_numbers():
    mesh, axes = Mesh.of(space_of({"k": {"type": "int", "low": 1, "high": 100}} | reals(1))), np.arange(2)
    seen = []
    for _ in range(5):
        seen.append([*mesh.frame * [100, 1], *mesh.size * [100, 1]])
        mesh = mesh.refined(axes)
    expected = [
        [10, 0.1, 10, 0.1],
        [5, 0.05, 1, 1e-3],
        [2, 0.02, 1, 1e-3],
        [1, 0.01, 1, 1e-3],
        [1, 5e-3, 1, 1e-5],
    ]
    assert np.array(seen) == pytest.approx(np.array(expected))


def test_success_enlarges_only_the_axes_that_moved():
    assert Mesh.of(space_of(reals(2))).enlarged(np.array([0.1, 0.005])).frame == pytest.approx([0.2, 0.1])


def test_an_axis_that_has_fallen_far_behind_grows_too():
    mesh = Mesh.of(space_of(reals(2))).at([-3, -9])
    assert mesh.enlarged(np.array([0.1, 0.0])).rungs.tolist() == [-2, -8]


def test_a_poll_can_leave_the_low_end_of_a_log_scale():
    space = space_of({"k": {"type": "int", "low": 1, "high": 64, "log": True}})
    mesh, axes = Mesh.of(space, 0.01), np.arange(1)
    (point,) = reach(space, mesh, space.encode({"k": 1}), axes, mesh.frame[None])
    assert space.decode(point) == {"k": 2}


def test_steps_sort_by_their_angle():
    assert np.argsort(angles(np.array([[-1.0, 0], [0, 9], [0.1, 0]]), np.array([1.0, 0]))).tolist() == [
        2,
        1,
        0,
    ]


def test_the_hypernomad_preset_has_five_neighbours():
    space = space_of({"dataset": {"value": "digits"}}, preset="hypernomad")
    conv = [space.start()["conv"][0] | {"channels": channels} for channels in (4, 9)]
    dense = [{"width": 50}, {"width": 20}]
    params = space.admit({"conv": conv, "dense": dense, "optimizer": "rmsprop", "rmsprop_lr": 0.7})
    shared = {name: value for name, value in params.items() if not name.startswith("rmsprop")}
    sgd = {"sgd_lr": 0.1, "sgd_momentum": 0.9, "sgd_weight_decay": 5e-4, "sgd_dampening": 0}
    assert neighbours(space, params) == [
        params | {"conv": [*conv, conv[-1]]},
        params | {"conv": conv[:1]},
        params | {"dense": [dense[0], *dense]},
        params | {"dense": dense[1:]},
        shared | {"optimizer": "sgd"} | sgd,
    ]
    assert len(polled_axes(space, space.encode(params))) + 3 == 5 * 2 + 2 + 10


def test_neighbours_keep_to_the_lengths_and_fill_an_empty_block():
    field = {"width": {"type": "int", "low": 1, "high": 9, "default": 7}}
    space = space_of({"layers": {"type": "blocks", "min": 0, "max": 1, "space": field}})
    assert neighbours(space, {"layers": []}) == [{"layers": [{"width": 7}]}]
    assert neighbours(space, {"layers": [{"width": 2}]}) == [{"layers": []}]


def test_each_turn_offers_another_choice_and_resets_what_depends_on_it():
    beta = {"type": "float", "low": 0, "high": 1, "default": 0.9, "when": {"kind": ["a", "b"]}}
    space = space_of({"kind": {"type": "categorical", "choices": ["a", "b", "c"]}, "beta": beta})
    offered = [neighbours(space, {"kind": "a", "beta": 0.2}, turn) for turn in range(3)]
    assert offered == [[{"kind": "b", "beta": 0.9}], [{"kind": "c"}], [{"kind": "b", "beta": 0.9}]]


def outcomes(barrier, *points):
    seen = []
    for loss, excess in points:
        barrier, outcome = barrier.after(Result(TrialRecord(0, {}), loss, (excess,)))
        seen.append(outcome)
    return seen, [centre.loss for centre in barrier.centres]


def test_the_progressive_barrier_keeps_two_incumbents():
    points = (5, 0), (1, 3), (0.5, 2), (2, 1), (0, 1.5), (math.inf, 0), (4, -1)
    yes, partly, no = Outcome.SUCCESS, Outcome.PARTIAL, Outcome.FAILURE
    assert outcomes(Barrier(), *points) == ([yes, partly, yes, partly, no, no, yes], [2, 4])
    assert outcomes(Barrier(), (5, 0), (4.95, 1))[1] == [5, 4.95], "a small lead does not move the poll"


def test_the_extreme_barrier_seeks_feasibility_and_then_rejects_all_else():
    assert outcomes(Barrier(progressive=False), (1, 3), (2, 1))[1] == [2]
    assert outcomes(Barrier(progressive=False), (1, 3), (5, 0), (0, 0.1))[1] == [5]
