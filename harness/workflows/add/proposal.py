"""What `add` would run. Making a proposal runs nothing, so a user can be asked about it first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.basics.scrubbing import hide_secrets, is_secret
from harness.corpus.case import Case
from harness.corpus.fields import parse_python, parse_requirement
from harness.corpus.loading import parse_case
from harness.corpus.rating import Rating, Trigger, Upstream, parse_fix_link
from harness.corpus.requirements import name_of, versions_of, without
from harness.corpus.script import refusing_deep_code
from harness.intake.completion import with_calls, with_exit_as_assertion
from harness.intake.draft import (
    DraftOptions,
    draft_of,
    is_bare_program,
    reported_companions,
    with_reported,
)
from harness.intake.report import BugReport
from harness.intake.sources import read_report, with_own_versions
from harness.plan.options import Options
from harness.plan.overrides import parse_flag


@dataclass(frozen=True)
class AddOptions:
    source: str
    jax: str = ""
    name: str = ""
    issue: str = ""
    tags: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    workarounds: tuple[str, ...] = ()
    trigger: str | None = None
    upstream: str | None = None
    fix: str = ""


@dataclass(frozen=True)
class Proposal:
    """What would run."""

    report: BugReport
    options: DraftOptions
    draft: Case
    # Its code runs from top to bottom. Otherwise its scenarios are named already.
    is_bare: bool
    # --jax, or the release that --with pins.
    jax: str
    python: str
    # The report's pins other than JAX's.
    companions: Sequence[str]
    # The paths and URLs of --with, which a header cannot hold.
    unpublished: tuple[str, ...]
    # The assignments of --env that must not be written down.
    secrets: tuple[str, ...]

    @property
    def pins(self) -> list[str]:
        if not self.jax and (stated := self.report.versions.get("jax")):
            return [f"jax=={stated}", *self.companions]
        return list(self.companions)

    @property
    def is_undated(self) -> bool:
        """A plain script, where nothing says which JAX it was written for."""
        report = self.report
        is_stated = self.jax or report.versions.get("jax") or report.jax_range or report.date
        return self.is_bare and not (report.text or is_stated)

    @property
    def pinned_draft(self) -> Case:
        has_jax = versions_of(self.pins).get("jax")
        return with_reported(self.draft, self.pins) if has_jax else self.draft

    @property
    def packages(self) -> list[str]:
        return [*without(self.draft.dependencies, map(name_of, self.pins)), *self.pins]

    def remaining(self, shared: Options) -> Options:
        """The options to run it with: without those that the draft's header has taken in."""
        return replace(shared, python="", env=self.secrets, extras=self.unpublished)

    def in_folder(self, folder: Path) -> "Proposal":
        """The same for another folder than cases/, and so apart from the corpus's evidence."""
        draft = parse_case(folder / self.draft.path.name, self.draft.source)
        return replace(self, options=replace(self.options, folder=folder), draft=draft)


def propose(options: AddOptions, shared: Options) -> Proposal:
    """Reads the report, and makes a first draft of it."""
    python = parse_flag("--python", parse_python, shared.python)
    unpublished = tuple(e for e in shared.extras if not _is_requirement(e) or hide_secrets(e) != e)
    assignments = [parse_flag("--env", _parse_assignment, text) for text in shared.env]
    secrets = tuple(text for text in assignments if is_secret(*text.split("=", 1)))
    draft_options = DraftOptions(
        name=parse_flag("--name", _parse_id, options.name),
        issue=parse_flag("--issue", _parse_link, options.issue),
        tags=options.tags,
        rating=Rating(
            Trigger(options.trigger) if options.trigger else None,
            Upstream(options.upstream) if options.upstream else None,
            parse_flag("--fix", parse_fix_link, options.fix),
        ),
        requirements=[parse_requirement(e) for e in shared.extras if e not in unpublished],
        variables=dict(text.split("=", 1) for text in assignments if text not in secrets),
        controls=options.controls,
        workarounds=options.workarounds,
    )
    with refusing_deep_code(options.source):
        report = read_report(options.source)
        is_bare = is_bare_program(report, draft_options)
        report = report if report.text else with_own_versions(report)
        if is_bare and not report.text:
            report = replace(report, code=with_exit_as_assertion(with_calls(report.code), ""))
        draft = draft_of(report, draft_options)
    jax = options.jax or versions_of(draft_options.requirements).get("jax", "")
    companions = reported_companions(report, draft, draft_options)
    return Proposal(
        report, draft_options, draft, is_bare, jax, python, companions, unpublished, secrets
    )


def _is_requirement(text: str) -> bool:
    try:
        parse_requirement(text)
    except ValueError:
        return False
    return not text.endswith((".whl", ".tar.gz", ".zip")) and "file:" not in text


def _parse_id(text: str) -> str:
    if text and not re.fullmatch(r"[A-Za-z0-9][\w-]{0,150}", text.removesuffix(".py"), re.ASCII):
        raise ValueError(f"{text!r} is not an id; write one like somelib_123_short_slug.")
    return text.removesuffix(".py")


def _parse_link(text: str) -> str:
    if text and not re.fullmatch(r"https?://\S+", text):
        raise ValueError(f"{text!r} is not a link; give the report's https:// address.")
    return text


def _parse_assignment(text: str) -> str:
    if not re.match(r"[^=]+=", text):
        raise ValueError(f"{text!r} is not an assignment; write NAME=VALUE.")
    return text
