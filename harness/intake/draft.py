"""Makes a draft from a report: a case that lacks only what a run will show."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from harness.basics.errors import InputError, suggest
from harness.corpus.case import WHOLE_FILE, Case, Role, Scenario
from harness.corpus.editing.formatting import formatted, with_sorted_imports
from harness.corpus.editing.header import CASE, SCENARIOS, Header
from harness.corpus.lint import CASE_ID
from harness.corpus.loading import parse_case, scenario_functions
from harness.corpus.metadata import find_block
from harness.corpus.rating import Rating
from harness.corpus.requirements import name_of, pinned_version, without
from harness.corpus.script import distribution_of, imported_modules, parse_source
from harness.intake.controls import SideScenario
from harness.intake.report import ISSUE_URL, BugReport
from harness.intake.script_to_scenario import (
    SCENARIO,
    as_function,
    lift_variables,
    without_calls,
    wrapped,
)

_OF_THE_BACKEND = ("JAX_PLATFORMS", "JAX_PLATFORM_NAME", "CUDA_VISIBLE_DEVICES")
_FILLER = {"a", "an", "the", "of", "in", "on", "to", "is", "with", "when", "and", "for", "bug"}


@dataclass(frozen=True)
class DraftOptions:
    """What the command line adds to a report."""

    name: str = ""
    issue: str = ""
    tags: Sequence[str] = ()
    rating: Rating = field(default_factory=Rating)
    requirements: Sequence[str] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    controls: Sequence[str] = ()
    workarounds: Sequence[str] = ()
    folder: Path = Path("cases")


def is_bare_program(report: BugReport, options: DraftOptions) -> bool:
    """Whether it runs from top to bottom, as against a draft whose scenarios are named already."""
    if report.text:
        return True
    original = parse_case(Path(report.place), report.code)
    names = [scenario.name for scenario in original.scenarios]
    is_named = (
        options.controls or options.workarounds or not (original.pytest or WHOLE_FILE in names)
    )
    return original.plain and not is_named


def draft_of(
    report: BugReport,
    options: DraftOptions,
    extras: Sequence[SideScenario] = (),
    *,
    whole: bool = False,
) -> Case:
    """The report as a case without rules. `whole` puts even the imports into the scenario."""
    # Code from an issue has no folder, so no file beside it can be taken for its import.
    origin = Path(report.place, "code") if report.text else Path(report.place)
    original = parse_case(origin, report.code)
    if original.imports_neighbours:
        raise InputError(
            f"{report.place}: imports a file beside it, and a case is one file; copy that code in."
        )
    code, variables = formatted(report.code), dict(report.variables)
    tests = scenario_functions(origin, parse_source(origin, report.code))
    if original.plain and not tests:
        code, lifted = lift_variables(origin, code)
        # The matrix chooses the backend, whatever the reporter's machine needed.
        lifted = {k: v for k, v in lifted.items() if not (report.text and k in _OF_THE_BACKEND)}
        code, variables = wrapped(origin, code, whole=whole), variables | lifted
        code = with_sorted_imports("\n".join([code, *(_function(origin, e, code) for e in extras)]))
        original = original if original.declares_dependencies else _with_imports_of(original, code)
    else:
        code = without_calls(origin, code, tests)
    header = Header(origin, _with_header_and_title(origin, code, report.title))
    scenarios = tuple(map(Scenario, tests or [SCENARIO])) if original.plain else original.scenarios
    _put_dependencies(header, original, options)
    if issue := options.issue or original.issue or report.url:
        _put_if_new(header, CASE, "issue", issue)
    if options.tags:
        _put_if_new(header, CASE, "tags", list(dict.fromkeys([*original.tags, *options.tags])))
    if options.rating.fix:
        header.remove(*CASE, "fix_unnamed")
    for key, value in asdict(options.rating).items():
        if value:
            _put_if_new(header, CASE, key, str(value))
    roles = _roles({scenario.name: scenario.role for scenario in scenarios}, options, report.place)
    for scenario in scenarios:
        table = (*SCENARIOS, scenario.name)
        _put_if_new(header, table, "role", roles[scenario.name])
        if env := {**variables, **scenario.env, **options.variables}:
            _put_if_new(header, table, "env", env)
    for extra in extras:
        header.put((*SCENARIOS, extra.name), "role", extra.role)
        if extra.variables:
            header.put((*SCENARIOS, extra.name), "env", dict(extra.variables))
    name = options.name or _name(report, issue, original.title)
    return parse_case(options.folder / f"{name}.py", formatted(header.text))


def _function(origin: Path, extra: SideScenario, module: str) -> str:
    if not extra.code:
        return f"def {extra.name}():\n    {SCENARIO}()\n"
    lines = extra.code.split("\n")
    if header := find_block(origin, extra.code):
        del lines[header.start : header.end + 1]
    code, _ = lift_variables(origin, formatted("\n".join(lines)))
    return as_function(origin, code, extra.name, module)


# Parts of JAX import these, but many of its releases do not require them.
_NEEDED_UNASKED = {
    "absl-py": r"jax\.export|jax\S* import export|\bpallas\b|jax\._src.*test_util",
    "flatbuffers": r"(?s)\bexport\b.*\.serialize\(",
}


def _with_imports_of(case: Case, code: str) -> Case:
    modules = imported_modules(parse_source(case.path, code))
    unnamed = (package for package, use in _NEEDED_UNASKED.items() if re.search(use, code))
    return replace(case, dependencies=tuple(sorted({*map(distribution_of, modules), *unnamed})))


def with_reported(draft: Case, reported: Sequence[str]) -> Case:
    """The draft with these pins as its header's `reported`."""
    header = Header(draft.path, draft.source)
    if tuple(reported) != draft.reported:
        header.put(CASE, "reported", list(reported))
    return parse_case(draft.path, header.text)


def reported_companions(report: BugReport, draft: Case, options: DraftOptions) -> list[str]:
    """The pins other than JAX's. Of a long `pip freeze`, those that the code or traceback use."""
    used = {*map(name_of, draft.dependencies), *map(distribution_of, report.modules)}
    if report.versions.get("jaxlib") != report.versions.get("jax"):
        used.add("jaxlib")
    else:
        used.discard("jaxlib")
    pins = [f"{name}=={version}" for name, version in report.versions.items() if name in used]
    exact = [
        f"{name_of(r)}=={pinned_version(r)}" for r in options.requirements if pinned_version(r)
    ]
    pins = [*without(pins, map(name_of, draft.reported)), *draft.reported]
    return without([*without(pins, map(name_of, options.requirements)), *exact], ["jax"])


def _put_if_new(header: Header, table: tuple[str, ...], key: str, value: object) -> None:
    if header.get(*table, key) != value:
        header.put(table, key, value)


def _put_dependencies(header: Header, original: Case, options: DraftOptions) -> None:
    dependencies = list(original.dependencies)
    if not original.declares_dependencies:
        # A package named on the command line may be the one that provides a guessed import.
        dependencies = [name for name in dependencies if not _is_provided(name, original, options)]
    for requirement in options.requirements:
        name = name_of(requirement)
        if not pinned_version(requirement):
            dependencies = [*without(dependencies, [name]), requirement]
        elif name not in map(name_of, dependencies):
            # An exact version belongs to the report; other columns follow their era.
            dependencies.append(requirement.partition("==")[0])
    if not original.columns and "jax" not in map(name_of, dependencies):
        dependencies.insert(0, "jax")
    if not original.declares_dependencies or tuple(dependencies) != original.dependencies:
        header.put((), "dependencies", dependencies)


def _is_provided(guess: str, original: Case, options: DraftOptions) -> bool:
    """Whether a name like `dm-pix` stands for the guess `pix`."""
    modules = imported_modules(parse_source(original.path, original.source))
    is_guess = guess in {module.partition(".")[0].lower().replace("_", "-") for module in modules}
    names = [name_of(requirement) for requirement in options.requirements]
    return is_guess and guess != "jax" and any(f"-{guess}-" in f"-{name}-" for name in names)


def _roles(roles: dict[str, str], options: DraftOptions, place: str) -> dict[str, str]:
    for role, names in ((Role.CONTROL, options.controls), (Role.WORKAROUND, options.workarounds)):
        for name in names:
            if name not in roles:
                raise InputError(f"--{role}: {place} has no {name!r}; {suggest(name, roles)}")
            roles[name] = role
    if both := set(options.controls) & set(options.workarounds):
        raise InputError(f"--control and --workaround both name {min(both)}; give it one role.")
    if Role.BUG not in roles.values():
        raise InputError(f"{place}: has no bug scenario; leave one test_* function that role.")
    return roles


def _with_header_and_title(path: Path, code: str, title: str) -> str:
    lines = code.split("\n")
    block = find_block(path, code)
    shebang_lines = 1 if code.startswith("#!") else 0
    end = block.end + 1 if block else shebang_lines
    if title and ast.get_docstring(parse_source(path, code)) is None:
        lines[end:end] = [_docstring(title)]
    if block is None:
        # A comment that touches the closing line would be read as part of the header.
        lines[end:end] = ["# /// script", "# ///", *([""] if lines[end].startswith("#") else [])]
    return "\n".join(lines)


def _docstring(title: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in title).split())
    text = textwrap.shorten(text, 80, placeholder="...") if " " in text[:70] else text[:80]
    text += "" if text.endswith((".", "?", "!")) else "."
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'"""{escaped}"""'


def _name(report: BugReport, issue: str, title: str) -> str:
    stem = "" if "://" in report.place else _slug(Path(report.place).stem)
    link = ISSUE_URL.match(issue)
    if CASE_ID.fullmatch(stem) or not link:
        return stem or "report"
    words = [word for word in _slug(report.title or title or stem).split("_") if word]
    slug = "_".join([word for word in words if word not in _FILLER][:5])[:50].strip("_")
    return f"{_slug(link['repo'])}_{link['number']}_{slug or 'report'}"


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
