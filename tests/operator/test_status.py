import json

from hypothesis import given
from hypothesis import strategies as st

from meshtune.operator.mirror import summarise
from meshtune.operator.status import Phase, Progress, StudyStatus
from meshtune.operator.watch import Agenda
from meshtune.spec.history import History
from meshtune.spec.load import validate
from meshtune.spec.records import State, TrialRecord
from meshtune.spec.study import StudySpec
from meshtune.study.loop import Status
from meshtune.tracking.base import Recorder

SPEC = {
    "objective": {"metric": "loss", "direction": "minimize"},
    "space": {"x": {"type": "int", "low": 0, "high": 10_000}},
    "budget": {"trials": 10_000},
}


def shown(trials, note=None):
    progress = summarise(Status(History(validate(StudySpec, SPEC), trials), [], Recorder(), note))
    return StudyStatus().after(progress, None, 1, "now").dump()


def test_status_stays_small_at_5000_trials():
    states = [State.COMPLETE, State.STOPPED]
    status = shown([TrialRecord(n, {"x": n}, states[n % 2], abs(n - 7), 3, order=n) for n in range(5_000)])
    assert (status["trials"], status["stopped"], status["epochs"]) == (5_000, 2_500, 15_000)
    assert status["best"] == {"number": 7, "score": 0, "params": {"x": 7}}
    assert len(json.dumps(status)) < 1_500


def test_status_stays_small_whatever_the_text():
    status = shown([TrialRecord(0, {"x": "x" * 100_000}, State.COMPLETE, 1.0)], note="n" * 100_000)
    assert status["best"] == {"number": 0, "score": 1.0}
    assert len(json.dumps(status)) < 10_000


@given(st.lists(st.tuples(st.sampled_from(Phase), st.sampled_from([None, "wrong"])), min_size=1))
def test_conditions_follow_the_phase_and_keep_the_time_of_their_last_change(steps):
    status, changed = StudyStatus(), {}
    for now, (phase, fault) in enumerate(steps):
        before = {c.type: c.status for c in status.conditions}
        status = StudyStatus.model_validate(status.after(Progress(phase=phase), fault, 1, str(now)).dump())
        changed |= {c.type: str(now) for c in status.conditions if c.status != before.get(c.type)}
        assert {c.type: c.last_transition_time for c in status.conditions} == changed
        holding = {c.type for c in status.conditions if c.status == "True"}
        assert holding == ({phase} - {Phase.PENDING, Phase.INVALID}) | (set() if fault else {"Valid"})
        assert status.after(Progress(phase=phase), fault, 1, "later") == status, "a repeat must write nothing"


def test_a_study_is_due_once_and_at_the_earliest_time_asked():
    agenda = Agenda()
    for name, delay in [("late", 3600), ("a", 3600), ("a", 0), ("a", 3600), ("a", 0), ("b", 0.01)]:
        agenda.add(("ml", name), delay)
    assert [agenda.take(), agenda.take()] == [("ml", "a"), ("ml", "b")]
