"""Makes a standalone script, and a draft case, that fail on one release and pass on the other."""

import textwrap
from dataclasses import dataclass, replace
from pathlib import Path

from harness.corpus.editing.formatting import formatted
from harness.workflows.pinpoint.model import Cause, Pinpointed, Reproducer
from harness.workflows.pinpoint.sides import SIDES, Sides, told

DATA_FILE = "inputs.npz"


@dataclass(frozen=True)
class _Code:
    """The lines of the candidate that the probe found to tell the releases apart."""

    imports: list[str]
    inputs: list[str]
    function: list[str]
    got: str
    check: list[str]
    has_users_data: bool
    has_a_file: bool
    # It calls a public function, where others spell out operations, which may be a derivative's.
    is_a_call: bool
    shows_a_gradient: bool
    # The side that is known to be wrong by now, and the reference if the probe had one for it.
    wrong: int | None
    reference: str


def make_reproducer(sides: Sides, found: Pinpointed, cause: Cause) -> Reproducer | None:
    """None if no candidate shows the difference when it runs by itself.

    What the candidates show of the cause goes into `found`.
    """
    if not Path(sides.path("candidates")).exists():
        return None
    if cause.functions and not cause.is_in_a_fusion:
        _capture_the_calls(sides, cause)
    task = {"candidates": sides.path("candidates"), "results": sides.path("tried")}
    # In turn, since the second reads what the first has saved.
    for side in SIDES:
        [outcome] = sides.run(
            sides.job(side, None, name="try", wrong=cause.wrong, releases=found.releases, **task)
        )
    code = told(outcome, _Code)
    if code is None:
        return None
    found.cause = cause = replace(
        cause,
        wrong=code.wrong,
        reference=code.reference or cause.reference,
        is_derivative=cause.is_derivative and (code.shows_a_gradient or not code.is_a_call),
    )
    failing = 1 if cause.wrong is None else cause.wrong
    bad, good = found.releases[failing], found.releases[1 - failing]
    title = f'"""{_subject(cause)} differs on jax {bad} from that on jax {good}."""'
    start = [title, "", *code.imports, "", *code.inputs, *code.function]
    body = [f"got = {code.got}", *code.check]
    header = [f'dependencies = ["jax=={bad}"]']
    script = _file(header, [*start, *body])
    outcomes = sides.run(*(sides.script_job(side, script) for side in SIDES))
    if outcomes[failing].name != "AssertionError" or not outcomes[1 - failing].passed:
        return None
    test = ["def test_values():", textwrap.indent("\n".join(body), "    ")]
    main = ['if __name__ == "__main__":', "    test_values()"]
    case = _file(_case_header(cause, bad), [*start, *test, *main])
    data = Path(sides.path(DATA_FILE)).read_bytes() if code.has_a_file else b""
    return Reproducer(script, case, failing, data, code.has_users_data)


def _capture_the_calls(sides: Sides, cause: Cause) -> None:
    """Runs the program up to the cause, to add its line's own calls of JAX to the candidates."""
    task = {
        "name": "capture",
        "functions": cause.functions,
        "at": cause.for_the_probe,
        "key": cause.key,
        "turn": cause.turns[1] if cause.turns else 0,
        "step": cause.steps[0] if cause.steps else 0,
        "is_derivative": cause.is_derivative,
        "candidates": sides.path("candidates"),
    }
    sides.run(sides.job(1, None, **task))


def _subject(cause: Cause) -> str:
    names = [name.rpartition(".")[2] for name in cause.functions] or cause.operations
    subject = " with ".join(list(dict.fromkeys(names))[:2]) or "a computation"
    return f"The {'gradient' if cause.is_derivative else 'result'} of {subject}"


def _case_header(cause: Cause, bad: str) -> list[str]:
    tags = ["silent-wrong"] * (cause.wrong is not None) + ["gradient"] * cause.is_derivative
    return [
        'dependencies = ["jax"]',
        "",
        "[tool.jaxbugs]",
        f"tags = {tags}".replace("'", '"'),
        f"apis = {cause.functions}".replace("'", '"'),
        f'reported = ["jax=={bad}"]',
        "",
        "[tool.jaxbugs.scenarios.test_values]",
        'role = "bug"',
        "known_failures = [",
        f'  {{ when = "jax=={bad}", raises = "AssertionError", match = "Not equal to tol" }},',
        "]",
    ]


def _file(header: list[str], lines: list[str]) -> str:
    comments = (f"# {line}".rstrip() for line in ["/// script", *header, "///"])
    return formatted("\n".join([*comments, *lines]) + "\n")
