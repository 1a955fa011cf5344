"""Untidy scripts get the right score or a clear failure."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune.spec.records import Cause, State
from meshtune.study import progress
from meshtune.study.engine import Engine
from tests.helpers import parsed
from tests.reporting.scripts import exact, hear, launch, lines, settings

CURVE = {1: 0.1, 2: 0.3, 3: 0.2}


def numbered(*positions, key="epoch", values=(0.1, 0.3, 0.2)):
    return lines(*(f"{key}={at} acc={value}" for at, value in zip(positions, values, strict=True)))


def refusal(trial):
    assert (trial.cause, trial.score) == (Cause.BAD_REPORT, None)
    return trial.reason


@pytest.mark.parametrize(
    ("output", "setting"),
    [
        (numbered(1, 2, 3), {}),
        (numbered(0, 1, 2), {}),
        (numbered(500, 1000, 1500, key="step"), {"perEpoch": 500}),
        (numbered(499, 999, 1499, key="iter"), {"perEpoch": 500, "key": "iter"}),
        ("epoch=0 acc=0.9\n" + numbered(1, 2, 3), {"start": 1}),
        (numbered(7, 7, 7), {"key": "none"}),
        (lines("acc=0.1", "acc=0.3", "acc=0.2"), {}),
        (lines("acc=0.1", "epoch 1 done", "acc=0.3", "epoch 2 done", "acc=0.2", "best acc: 0.30"), {}),
        (lines("Epoch 0", "acc=0.1", "Epoch 1", "acc=0.3", "Epoch 2", "acc=0.2", "test acc=0.9"), {}),
        ("target acc=0.99\n" + numbered(1, 2, 3), {}),
        (lines("epoch=1 acc=0.1", "new best acc=0.1", "epoch=2 acc=0.3", "epoch=3 acc=0.2"), {}),
        (numbered(1, 2, 3) + "epoch=3 acc=0.3\n", {}),  # The best weights, restored and evaluated.
        (numbered(1, 1, 2, 2, 3, 3, values=(0.1, 0.1, 0.3, 0.3, 0.2, 0.2)), {}),
    ],
)
def test_ways_of_counting_give_one_curve(output, setting):
    trial = hear(output, progress=setting)
    assert (trial.state, trial.curve, trial.score, trial.epochs) == (State.COMPLETE, CURVE, 0.3, 3)


@pytest.mark.parametrize("baseline", ["", "epoch=0 acc=0.9\n"])
@pytest.mark.parametrize(("use", "curve"), [("best", {1: 0.4, 2: 0.6}), ("last", {1: 0.3, 2: 0.5})])
def test_fractions_of_an_epoch(baseline, use, curve):
    assert (
        hear(baseline, numbered(0.5, 1, 1.5, 2, values=(0.4, 0.3, 0.6, 0.5)), epochs=2, use=use).curve
        == curve
    )


def test_a_check_before_training_does_not_cost_the_last_epoch():
    assert hear(numbered(0, 1, 2, 3, values=(0.1, 0.2, 0.3, 0.4))).score == 0.4


def test_steps_that_overshoot_fail_with_the_setting():
    assert "trial.progress.perEpoch" in refusal(hear(numbered(500, 1000, 1500)))


def test_more_reports_than_epochs_fail_with_the_setting():
    output = lines("acc=0.1", "acc=0.2", "acc=0.3", "acc=0.4")
    assert "trial.progress.perEpoch" in refusal(hear(output))
    assert hear(output, progress={"key": "none", "perEpoch": 2}).curve == {1: 0.2, 2: 0.4}


def test_reports_past_the_last_epoch_count_where_the_score_cannot_depend_on_it():
    trial = hear(lines("acc=0.1", "acc=0.2", "acc=0.3", "acc=0.5", "acc=0.4"), reduce="max")
    assert trial.score == 0.5
    assert trial.reporting["revises"]


def test_a_second_value_under_a_heading_is_not_dropped():
    output = lines("Epoch 1", "acc=0.9", "acc=0.1", "Epoch 2", "acc=0.95", "acc=0.2")
    assert "objective.pattern" in refusal(hear(output))
    assert hear(output, reduce="last").curve == {1: 0.1, 2: 0.2}


def test_redraws_are_not_counted():
    output = "".join(f"\racc=0.99\racc=0.98\racc={value}\n" for value in CURVE.values())
    assert hear(output).curve == CURVE


def test_the_trial_object_overrules_what_is_printed():
    per_batch = lines("epoch=1 acc=0.9", "epoch=1 acc=0.8", "acc=0.1 acc=0.7")
    output = per_batch + lines(*(f"epoch={e} acc=0.95\n{exact(e, acc=value)}" for e, value in CURVE.items()))
    trial = hear(output)
    assert (trial.state, trial.curve, trial.score) == (State.COMPLETE, CURVE, 0.3)


@pytest.mark.parametrize(
    "output",
    [
        "before training, acc=0\nepoch=1 acc=0.5\nepoch=2 acc=0.5\n",
        "epoch=0 acc=0\nepoch=0.25 acc=0.5\nepoch=1 acc=0.5\nepoch=2 acc=0.5\n",
        lines("epoch=1 acc=0", exact(1, acc=0.5), exact(2, acc=0.5)),
    ],
)
def test_a_trial_is_judged_by_its_curve_and_not_by_what_came_before(output):
    engine = Engine(parsed(**settings(), stopping={"method": "median", "minEpochs": 1, "minTrials": 1}))
    _, better, worse = (launch(engine, output.replace("0.5", acc)) for acc in ("0.5", "0.6", "0.4"))
    assert (better.state, better.curve) == (State.COMPLETE, {1: 0.6, 2: 0.6})
    assert (worse.state, worse.curve) == (State.STOPPED, {1: 0.4})


def test_a_script_may_count_with_the_trial_object_and_print():
    assert hear(lines(*(f"epoch={e} acc={value}\n{exact(e)}" for e, value in CURVE.items()))).curve == CURVE


RANKS = numbered(1, 1, 2, 2, values=(0.25, 0.75, 0.5, 1.5))
FOLDS = numbered(1, 2, 1, 2, values=(0.25, 0.5, 0.75, 1.5))


@pytest.mark.parametrize("output", [RANKS, FOLDS, lines(exact(1, acc=0.25), exact(1, acc=0.75))])
def test_different_values_for_one_epoch_fail_with_the_setting(output):
    reason = refusal(hear(output))
    assert "both 0.25 and 0.75 at epoch 1" in reason
    assert "objective.reduce" in reason


@pytest.mark.parametrize("output", [RANKS, FOLDS])
@pytest.mark.parametrize(
    ("reduce", "curve"),
    [("mean", [0.5, 1]), ("min", [0.25, 0.5]), ("max", [0.75, 1.5]), ("last", [0.75, 1.5])],
)
def test_reduce_combines_them(output, reduce, curve):
    trial = hear(output, reduce=reduce)
    assert (list(trial.curve.values()), trial.score) == (curve, curve[-1])


def test_folds_of_an_objective_without_epochs_are_combined():
    trial = hear(lines("acc=0.25", "acc=0.75", "acc=0.5"), epochs=None, reduce="mean")
    assert (trial.score, trial.epochs) == (0.5, 1)


@pytest.mark.parametrize("resumable", [False, True])
def test_a_restart_is_no_conflict(resumable):
    given = settings()
    given["trial"]["resumable"] = resumable
    engine = Engine(parsed(**given))
    first = launch(engine, numbered(0, 1, values=(0.9, 0.8)), status=1, retries=1)
    assert launch(engine, numbered(0, 1, 2)) is first
    assert (first.state, first.curve, first.score) == (State.COMPLETE, CURVE, 0.3)


def test_limits(monkeypatch):
    many = " ".join(f"m{i}=1" for i in range(1_000))
    assert len(hear(f"{many} acc=0.5\n").metrics) == progress.MAX_METRICS
    monkeypatch.setattr(progress, "MAX_REPORTS", 10)
    assert "limit of 10 reports" in refusal(hear("epoch=1 acc=0.5\n" * 11))


def test_counted_reports_past_the_longest_curve_still_give_the_score(monkeypatch):
    monkeypatch.setattr(progress, "MAX_EPOCHS", 2)
    assert hear(numbered(1, 1, 1, 1, values=(1, 2, 4, 3)), epochs=None, progress={"key": "none"}).score == 4


@given(
    folds=st.integers(1, 4).flatmap(
        lambda epochs: st.lists(st.lists(st.integers(-99, 99), min_size=epochs, max_size=epochs), min_size=1)
    ),
    data=st.data(),
)
def test_the_mean_does_not_depend_on_how_ranks_interleave(folds, data):
    order = data.draw(st.permutations([rank for rank, values in enumerate(folds) for _ in values]))
    ranks = [enumerate(values, 1) for values in folds]
    trial = hear(
        lines(*("epoch={} acc={}".format(*next(ranks[rank])) for rank in order)), epochs=4, reduce="mean"
    )
    means = [sum(values) / len(folds) for values in zip(*folds, strict=True)]
    assert trial.curve == pytest.approx(dict(enumerate(means, 1)))
    assert trial.score == pytest.approx(max(means))
