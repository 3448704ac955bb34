from dataclasses import replace
from pathlib import Path

import pytest

from harness.reports.answers.pinpoint import Answer
from harness.verdict.outcome import Ending, Outcome
from harness.workflows.pinpoint.model import (
    Cause,
    Conclusion,
    Frame,
    Gap,
    Nudge,
    Parting,
    Pinpointed,
    Place,
    Recorded,
    Remedy,
    Reproducer,
    SideBySide,
    Unseeded,
    Values,
)
from harness.workflows.pinpoint.sides import behaviour_of

from support.schemas import validate_answer

LINE = Frame("model.py", 8, "energy")
CALL = Place(user=Frame("train.py", 30, "main"), name="step")
VALUES = Values(3, [2, 4], "float32", [[0, 1]], ["1.0"], ["7.0"], ["1.0"])
CAUSE = Cause(user=LINE, call=CALL, key=[], turns=[4, 4], operations=["dot_general"], values=VALUES)
TOGETHER = SideBySide(None, 40, 12, CALL, [], 1.0, 500, 0)


def found(conclusion, **facts):
    printed = [behaviour_of(Outcome(Ending.PASSED, printed=f"loss {n}.5")) for n in (1, 2)]
    return Pinpointed(conclusion, ("0.7.2", "0.10.2"), behaviours=printed, **facts)


def text_of(pinpointed, files=()):
    answer = Answer(pinpointed, {name: Path(name) for name in files})
    validate_answer("pinpoint", answer.as_json())
    return "\n".join(answer.lines())


def test_a_wrong_release_with_its_line_remedy_and_reproducer():
    pinpointed = found(
        Conclusion.COMPUTATION,
        cause=replace(CAUSE, wrong=1, reference="float64", steps=[6]),
        remedy=Remedy(1, {"XLA_FLAGS": "--a --b"}, is_a_setting=False),
        reproducer=Reproducer("got = 1\n", "", 1, b"data", has_users_data=True),
        harmless=[CAUSE],
        moved={"numpy": ["2.0", "2.1"]},
    )
    text = text_of(pinpointed, ["reproducer.py", "inputs.npz", "draft_case.py", "report.md"])
    assert text.startswith("A computation is wrong on jax 0.10.2.\n  at:         model.py:8, in")
    assert "call 5 of step from train.py:30, at step 7 of a loop" in text
    assert "3 of 8 differ" in text and "XLA_FLAGS='--a --b'" in text
    assert "inputs.npz holds your program's data" in text
    assert "fails on jax 0.10.2 and passes on 0.7.2" in Answer(pinpointed, {}).as_markdown()


@pytest.mark.parametrize("conclusion", sorted(set(Conclusion) - {Conclusion.COMPUTATION}))
def test_only_a_computation_can_be_wrong_on_a_release(conclusion):
    assert found(conclusion, cause=replace(CAUSE, wrong=1)).wrong_on is None


def test_without_a_reference_no_release_is_called_wrong():
    assert "wrong" not in text_of(found(Conclusion.COMPUTATION, cause=CAUSE))
    assert "No release is at fault" in text_of(found(Conclusion.SETTING, cause=CAUSE))


def test_rounding_shows_the_nudge_beside_the_gap():
    text = text_of(found(Conclusion.ROUNDING, side_by_side=TOGETHER, nudge=Nudge(1, 0.02, 0.05)))
    assert "500 steps of loops" in text and "by 5%; the releases differ by 2%" in text


@pytest.mark.parametrize(
    ("parting", "unseeded", "source"),
    [
        (None, [Unseeded("random.random", LINE)], "likely random.random"),
        (Parting(name="step", same_inputs=True), [], "step gives other results from the same"),
        (Parting(name="step", same_inputs=False), [], "step gets other inputs"),
        (None, [], "not in JAX"),
    ],
)
def test_an_unsteady_program_gets_its_likely_source(parting, unseeded, source):
    recorded = [Recorded(1, parting, unseeded, {})]
    assert source in text_of(found(Conclusion.UNSTEADY, unsteady=[0], recorded=recorded))


def test_each_gap_has_a_sentence_of_its_own():
    together = replace(TOGETHER, other_inputs=CALL)
    gaps = dict.fromkeys(Gap, "")
    answer = Answer(found(Conclusion.INCONCLUSIVE, side_by_side=together, gaps=gaps), {})
    sentences = answer.as_json()["cannot_tell"]
    assert len(set(sentences)) == len(Gap)
    assert any(each.startswith("step at train.py:30 gets other inputs") for each in sentences)


def test_a_name_stays_text_in_the_report():
    cause = replace(CAUSE, user=Frame("<img>.py", 1, "`f`"))
    report = Answer(found(Conclusion.COMPUTATION, cause=cause), {}).as_markdown()
    [line] = [each for each in report.splitlines() if "<img>" in each]
    assert line.startswith("- at: `") and "`f`" not in line.split("<img>")[0] and line.endswith("`")
