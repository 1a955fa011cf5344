"""The numbers behind the page."""

import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune.report import summary
from meshtune.report.data import curve_limit, thin
from meshtune.report.importance import importance
from meshtune.space import Space
from meshtune.spec.history import History
from meshtune.spec.records import Fidelity, State, TrialRecord
from meshtune.study.api import Study
from tests.helpers import parsed, spec

UNIT = {"type": "float", "low": 0, "high": 1}


def weigh(space, function, trials=120):
    study = Study(spec(space=space, budget={"trials": trials}))
    study.optimize(lambda trial: function(trial.params))
    return importance(Space(study.spec), History(study.spec, study.trials))


def test_importance_matches_the_shares_of_variance():
    found = weigh(dict.fromkeys("abc", UNIT), lambda p: 2 * p["a"] + p["b"])
    assert found.shares == pytest.approx({"a": 0.8, "b": 0.2, "c": 0}, abs=0.06)
    assert found.explained > 0.95


def test_importance_sees_parameters_that_matter_only_together():
    found = weigh(dict.fromkeys("abc", UNIT), lambda p: (p["a"] - 0.5) * (p["b"] - 0.5))
    assert found.shares == pytest.approx({"a": 0.5, "b": 0.5, "c": 0}, abs=0.1)


def test_importance_tells_a_choice_from_the_parameters_that_it_switches_on():
    space = {
        "kind": {"type": "categorical", "choices": ["a", "b"]},
        "idle": UNIT | {"when": {"kind": ["a"]}},
        "layers": {"type": "blocks", "max": 3, "space": {"width": UNIT}},
        "fixed": {"type": "constant", "value": 1},
    }
    found = weigh(space, lambda p: 2 * (p["kind"] == "a") + p["layers"][0]["width"])
    assert list(found.shares)[:2] == ["kind", "layers.*.width"]
    assert found.shares["idle"] < 0.02
    assert "fixed" not in found.shares


def test_no_importance_is_claimed_without_evidence():
    space, rng = dict.fromkeys("abc", UNIT), random.Random(0)
    assert weigh(space, lambda p: rng.random()) is None
    assert weigh(space, lambda p: 1.0) is None
    assert weigh(space, lambda p: p["a"], trials=9) is None


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=300), st.integers(8, 40))
def test_a_thinned_curve_keeps_its_ends_and_extremes(values, limit):
    curve = {3 * i + 1: value for i, value in enumerate(values)}
    epochs, kept = thin(curve, limit)
    assert len(epochs) <= limit
    assert epochs == sorted(set(epochs))
    assert kept == [curve[epoch] for epoch in epochs]
    assert (epochs[0], epochs[-1], min(kept), max(kept)) == (1, max(curve), min(values), max(values))


def test_short_curves_leave_their_points_to_the_long_ones():
    def limit(*lengths):
        curves = {length: dict.fromkeys(range(length), 0.0) for length in set(lengths)}
        trials = [TrialRecord(n, {"x": n}, curve=curves[length]) for n, length in enumerate(lengths)]
        return curve_limit(History(parsed(), trials))

    assert limit(*[2_000] * 1_000) == 60
    assert limit(*[2] * 800, *[2_000] * 200) == 292


@given(
    st.lists(
        st.fixed_dictionaries(
            {
                "state": st.sampled_from([State.RUNNING, State.PAUSED, State.COMPLETE, State.STOPPED]),
                "score": st.none() | st.integers(0, 9),
                "epochs": st.integers(0, 5),
                "updated": st.integers(0, 9),
                "fidelity": st.sampled_from([None, None, Fidelity(2, 0.5)]),
                "metrics": st.sampled_from([{}, {"ms": 1}, {"ms": 1}, {"ms": 9}]),
            }
        )
    ),
    st.sampled_from(["minimize", "maximize"]),
)
def test_the_timeline_ends_at_the_best_score_and_the_epochs_spent(facts, direction):
    settings = parsed(objective={"metric": "loss", "direction": direction}, constraints=["ms <= 5"])
    history = History(settings, [TrialRecord(n, {"x": n}, **fact) for n, fact in enumerate(facts)])
    marks = summary.timeline(history)
    losses = [history.loss(history.trials[number]) for number, mark in marks.items() if mark.improves]
    assert all(later < earlier for earlier, later in pairwise(losses))
    assert losses[-1:] == ([history.loss(history.best)] if history.best else [])
    assert max((mark.epochs for mark in marks.values()), default=0) == history.spent
    assert sum(summary.epochs_by_kind(history).values()) == history.spent


def test_a_trial_left_paused_counts_from_when_it_last_ran():
    left = TrialRecord(0, {"x": 0}, State.STOPPED, 1.0, 3, last_epoch=3, seconds=5, updated=100, order=1)
    later = TrialRecord(1, {"x": 1}, State.COMPLETE, 0.5, 9, updated=20, order=0)
    marks = summary.timeline(History(parsed(), [left, later]))
    assert list(marks.values()) == [summary.Mark(3, 5, True), summary.Mark(12, 20, True)]


def test_stops_are_grouped_by_their_reason_without_its_numbers():
    reasons = ["the budget is spent", "0.5 at epoch 3 trails", "-1.5e-05 at epoch 12 trails"]
    trials = [TrialRecord(n, {"x": n}, State.STOPPED, reason=reason) for n, reason in enumerate(reasons)]
    assert summary.stops(History(parsed(), trials)) == [trials[1:], trials[:1]]
