"""Turns findings into the results of a run."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.basics.clock import now
from harness.basics.errors import nearest
from harness.basics.files import digest
from harness.basics.scrubbing import MARKS, is_secret, scrub
from harness.corpus.case import Case, Scenario
from harness.corpus.requirements import name_of
from harness.corpus.workspace import BUNDLED
from harness.execution.findings import Finding
from harness.plan.columns import LATEST, Column
from harness.plan.options import LIMITS_EVIDENCE, Effect, Options
from harness.results.model import CaseInfo, ColumnInfo, Result, stored_override
from harness.verdict.judging import expected_failure
from harness.verdict.outcome import CUT, Outcome
from harness.verdict.signatures import matches, observed_signature

MAX_PRINTED = 16_000
_LIBRARY_FRAME = re.compile(r"(?!cases/)\w+/[\w/]+\.py:\w+$")


def results_of(finding: Finding) -> list[Result]:
    """A result for each of the finding's scenarios that has a verdict."""
    return [result_of(finding, scenario) for scenario in finding.judged]


def signature_of(outcome: Outcome) -> dict[str, str | int | bool] | None:
    """A failure's signature as results.json holds it, with nothing private in it."""
    found = observed_signature(replace(outcome, message=scrub(outcome.message[:20_000])))
    if found is None:
        return None
    # What scrubbing replaced is not in the real message, so the pattern must stop before it.
    for mark in MARKS:
        found = replace(found, match=found.match.partition(mark.replace("*", r"\*"))[0].strip())
    if found.raises and not found.match and _LIBRARY_FRAME.match("".join(outcome.frames[-1:])):
        # With no message, the place in the library is all that sets this failure apart.
        found = replace(found, via=re.escape(outcome.frames[-1]))
    values = {k: v[0] if isinstance(v, list) else v for k, v in found.as_table().items()}
    return {key: value for key, value in values.items() if isinstance(value, str | int)}


def case_info(case: Case) -> CaseInfo:
    return CaseInfo(
        id=case.id,
        title=case.title,
        description=case.description,
        project=case.project,
        issue=case.issue,
        tags=list(case.tags),
        digest=digest(case.source),
        reading=scrub(" ".join(case.reading)),
        known_failures={s.name: [r.as_table() for r in s.known_failures] for s in case.scenarios},
    )


def column_info(column: Column) -> ColumnInfo:
    return ColumnInfo(
        column.name, moving=column.is_moving, owner=column.owner, package=column.package
    )


def likely_typos(case: Case, results: Sequence[Result]) -> list[str]:
    """A clause on a package that none of the case's environments has is always false."""
    installed = {name for result in results for name in result.packages}
    if not any(result.python for result in results):
        return []
    declared = {name_of(requirement) for requirement in case.dependencies}
    unknown = case.packages_in_conditions - installed - declared
    return [
        f"{case.id}: a condition names {name!r}, which no environment of this case has: "
        f"likely a typo{f' for {near!r}' if (near := nearest(name, installed, 0.6)) else ''}."
        for name in sorted(unknown)
    ]


def result_of(finding: Finding, scenario: Scenario) -> Result:
    job, environment = finding.job, finding.environment
    outcome, verdict = finding.outcomes[scenario.name], finding.verdict(scenario)
    expected = expected_failure(scenario, finding.where) if outcome.ran else None
    own = [rule.signature for rule in scenario.known_failures if verdict.news]
    limiting = [*_column_options(job.column), *job.options.given(*LIMITS_EVIDENCE)]
    return Result(
        case=job.case.id,
        scenario=scenario.name,
        role=scenario.role,
        column=job.column.name,
        backend=job.backend,
        status=verdict.status,
        news=verdict.news,
        detail=scrub(outcome.detail),
        duration=round(outcome.duration, 2),
        cached=outcome.cached,
        date=outcome.date or now(),
        python=environment.python_version if environment else "",
        device=finding.device if outcome.ran else "",
        packages=dict(environment.packages) if environment else {},
        commits=dict(environment.commits) if environment else {},
        signature=signature_of(outcome),
        expected=str(expected) if expected else "",
        output=scrub(outcome.output),
        printed=_both_ends(scrub(outcome.printed)) if job.case.plain else "",
        attempts=outcome.attempts,
        failures=outcome.failures,
        masked_by=list(verdict.masked_by),
        unstable=outcome.unstable,
        started=outcome.phase != "loading",
        command=_command(finding, scenario),
        overrides=[stored_override(flag, scrub(value)) for flag, value in limiting],
        matched=[each.as_table() for each in own if matches(each, outcome)],
        platform=finding.where.system.platform,
        machine=finding.where.system.machine,
    )


def _both_ends(text: str) -> str:
    if len(text) <= MAX_PRINTED:
        return text
    start, end = text[: MAX_PRINTED // 2], text[-MAX_PRINTED // 2 :]
    return "\n".join([start.rpartition("\n")[0] or start, CUT, end.partition("\n")[2] or end])


def _column_options(column: Column) -> list[tuple[str, str]]:
    """What matrix.yaml adds to a library's release, which has no name that --jax would take."""
    if not column.is_of_a_library:
        return []
    return Options(python=column.python, extras=column.extras).given(Effect.VERSIONS)


def _command(finding: Finding, scenario: Scenario) -> str:
    """The shell command that repeats a result."""
    job, column = finding.job, finding.job.column
    in_corpus = job.case.path.parent in (Path("cases"), BUNDLED / "cases")
    pairs = [("--scenario", scenario.name)]
    if column.existing:
        pairs.append(("--use-env", str(column.existing)))
    elif column.is_of_a_library:
        pairs += [("--package", column.package), ("--versions", column.version)]
        if column.over:
            pairs.append(("--jax", finding.where.packages.get("jax", column.over.name)))
    elif column == Column(LATEST, LATEST):
        # `latest` will have moved on by the time that someone reads this.
        pairs.append(("--jax", finding.where.packages.get("jax", LATEST)))
    else:
        pairs.append(("--jax", column.name))
    pairs += [*_column_options(column), ("--backend", job.backend)]
    pairs += job.options.given(*set(Effect) - {Effect.NONE})
    words = ["jaxbugs run", _shell_word(job.case.id if in_corpus else str(job.case.path))]
    program = job.case.program
    if program and program.module:
        words[1:] = ["-m", program.module]
    for flag, value in pairs:
        words.append(flag)
        if value:
            words.append(_assignment(value) if flag == "--env" else _shell_word(value))
    words.append("--fresh --out reports/repeat")
    if program and program.arguments:
        words += ["--", *(shlex.quote(scrub(word)) for word in program.arguments)]
    return " ".join(words)


def _assignment(word: str) -> str:
    """A secret is left for the reader's own shell to supply."""
    name, _, value = word.partition("=")
    if not is_secret(name, value):
        return _shell_word(word)
    return f'"{name}=${name}"' if name.isidentifier() else _shell_word(f"{name}=***")


def _shell_word(word: str) -> str:
    if word.startswith("-") and word.endswith(".py"):
        word = os.path.join(".", word)
    word = scrub(word)
    # The shell expands a tilde only outside quotes.
    return f"~/{shlex.quote(word[2:])}" if word.startswith("~/") else shlex.quote(word)
