"""The sentences of an upgrade's answer, which the terminal, Markdown, JUnit and the page share.

Each takes `quote`, which marks text that came from the project or a run as not ours.
"""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from harness.basics.scrubbing import scrub
from harness.corpus.script import distribution_of
from harness.expectations.libraries.jax_names import NameFate
from harness.plan.releases import is_version
from harness.reports.answers.jax_names import describe_fate
from harness.reports.wording import count, first_line, join
from harness.workflows.upgrade.journal import SESSION
from harness.workflows.upgrade.model import (
    Break,
    Cause,
    Error,
    Flake,
    Gap,
    Move,
    Origin,
    Stop,
    Upgrade,
    Verdict,
    WhyNotRun,
)

Quote = Callable[[str], str]
MAX_LISTED = 5
_NOT_RUN = {
    WhyNotRun.SKIPPED: "skipped now",
    WhyNotRun.ABSENT: "no longer collected",
    WhyNotRun.UNREACHED: "not reached",
    WhyNotRun.UNCONFIRMED: "failed once, and not run again",
}


@dataclass(frozen=True)
class Section:
    title: str
    lines: Sequence[str]
    # Code to show as it is, below the lines.
    code: str = ""


def plain(text: str) -> str:
    return first_line(" ".join(scrub(text).split()), 400)


def headline(answer: Upgrade, quote: Quote = plain) -> str:
    """The verdict, and what it rests on."""
    project, new, passed = quote(answer.project), name_jax(answer.new, quote), answer.passed_before
    if answer.verdict is Verdict.BREAKS:
        broken = sum(len(each.tests) for each in answer.breaks)
        is_located = all(each.first_bad for each in answer.breaks)
        causes = f", by {count(len(answer.breaks), 'cause')}" if is_located else ""
        return f"{new} breaks {broken:,} of the {count(len(passed), 'test')} of {project}{causes}."
    if answer.verdict is Verdict.SAFE:
        if answer.old == answer.new:
            return f"{project} is on {new} already, and passes {count(len(passed), 'test')}."
        return (
            f"{new} is safe for {project}: every test that passes on {answer.old} "
            f"passes on it too ({len(passed):,})."
        )
    return f"Cannot tell whether {new} is safe for {project}: {_doubt(answer, quote)}."


def _doubt(answer: Upgrade, quote: Quote) -> str:
    if answer.obstacle:
        return quote(answer.obstacle.rstrip("."))
    if answer.stopped_by:
        return "it was stopped"
    if not answer.passed_before:
        if answer.already_failing or answer.skipped:
            return f"no test passes even on jax {answer.old}"
        return "pytest found no test; name them after `--`"
    if answer.not_run:
        return f"{count(len(answer.not_run), 'test')} did not run"
    return "some tests are unsteady, and the runs do not clear it of that"


def lead(answer: Upgrade, quote: Quote = plain) -> Iterator[str]:
    """What to know before the causes."""
    if answer.breaks and answer.newest_safe == answer.old:
        yield f"No release after jax {answer.old} was found on which the suite passes."
    elif answer.breaks and answer.newest_safe:
        yield f"The newest release on which the whole suite passes is jax {answer.newest_safe}."
    if answer.refuted:
        yield f"A whole run did not pass on {join(answer.refuted)}, where other tests fail or skip."
    if answer.stopped_by:
        why = "The budget ran out" if answer.stopped_by is Stop.BUDGET else "It was interrupted"
        yield f"{why}. The same command goes on from there."
    if answer.obstacle and answer.verdict is not Verdict.INCONCLUSIVE:
        yield f"It could not go on: {quote(answer.obstacle)}"
    if answer.obstacle and answer.places and not answer.whole_runs:
        yield "If a test requirement is to blame, pass --no-test-deps, and --with for those needed."
    if answer.forbidding:
        bounds = join([quote(each) for each in answer.forbidding])
        yield f"The project's own requirements forbid this ({bounds}); it was tested anyway."
    if answer.overridden:
        yield f"A dependency forbids this JAX, and was overruled: {quote(answer.overridden)}"
    if answer.moved:
        yield f"Had to move with JAX: {_moves(answer.moved, quote)}."


def sections(answer: Upgrade, quote: Quote = plain) -> list[Section]:
    """The causes, and then all else that has something to say."""
    found = [
        Section(
            f"{number}. {title_of(each, quote)}",
            list(break_lines(answer, each, quote)),
            next((known.workaround for known in each.known), ""),
        )
        for number, each in enumerate(answer.breaks, 1)
    ]
    slower = [f"{quote(s.test)}: {s.before:.2f} s, now {s.after:.2f} s" for s in answer.slower]
    flaky = [f"{quote(each.test)}: {describe_flake(answer, each)}" for each in answer.flaky]
    found += [
        Section("Did not run, though they passed before", _capped(_not_run(answer, quote))),
        Section("Unsteady", _capped(flaky)),
        Section("Deprecated, and so the next to break", _capped(_deprecations(answer, quote), 10)),
        Section("Much slower", slower),
        Section(f"Already failing on jax {answer.old}", _already_failing(answer, quote)),
    ]
    return [section for section in found if section.lines]


def title_of(found: Break, quote: Quote = plain) -> str:
    tests = count(len(found.tests), "test")
    if not found.first_bad:
        return f"Not traced to a release: {tests}"
    since = f"since {name_jax(found.first_bad, quote)}"
    if found.cause is Cause.COMPANION:
        return f"Companion {_moves(found.companions, quote)}, {since}: {tests}"
    kind = "Removed API" if found.cause is Cause.REMOVED_API else found.cause.capitalize()
    return f"{kind}, {since}: {tests}"


def break_lines(answer: Upgrade, found: Break, quote: Quote = plain) -> Iterator[str]:
    yield _error(found.error, quote)
    if found.gap:
        yield describe_gap(found.gap)
    if found.line and found.line.file:
        by = (
            f", in {join(list(map(quote, found.line.operations)), 4)}"
            if found.line.operations
            else ""
        )
        yield f"The releases part at {quote(f'{found.line.file}:{found.line.line}')}{by}."
    elif found.line:
        yield f"pinpoint named no line; its conclusion is {quote(found.line.conclusion)}."
    for error in found.later:
        yield f"On {name_jax(answer.new, quote)} the error is another: {_error(error, quote)}"
    if found.after:
        yield f"It breaks only when it runs after {join([quote(each) for each in found.after], 3)}."
    if found.untested:
        yield f"It passes on {found.last_good}; {join(found.untested)} could not be tested."
    if found.companions and found.cause is not Cause.COMPANION:
        yield f"The runs do not rule out what moved with it: {_moves(found.companions, quote)}."
    yield from remedies(answer, found, quote)
    shown = join([quote(test) for test in found.tests], 3)
    is_sampled = 0 < found.checked < len(found.tests)
    yield f"Tests: {shown}" + (
        f" ({found.checked} were run on both releases)" if is_sampled else ""
    )


def remedies(answer: Upgrade, found: Break, quote: Quote = plain) -> list[str]:
    """What to do about a break; never nothing."""
    ways = []
    if newer := found.mended_by:
        ways.append(f"Upgrade {quote(newer.package)} to {newer.after}, with which the tests pass.")
    for known in found.known:
        way = "The case has a workaround" if known.workaround else "It has no workaround"
        ways.append(f"It fails as the case {quote(known.case)} does ({quote(known.title)}). {way}.")
    if restoring := found.restoring:
        setting = quote(f"{restoring.variable}={restoring.value}")
        if restoring.holds_on_target:
            ways.append(f"Set {setting}, with which the tests pass.")
        else:
            new = name_jax(answer.new, quote)
            ways.append(f"With {setting} the tests pass on {found.first_bad}, but not on {new}.")
    ways += _own_way(answer, found, quote)
    ways += [_replacement(error.fate, quote) for error in found.later if error.fate]
    return list(dict.fromkeys(ways))


def _own_way(answer: Upgrade, found: Break, quote: Quote) -> list[str]:
    fate = found.error.fate
    match found.cause:
        case Cause.REMOVED_API | Cause.WARNING if fate and (fate.advice or not found.warned):
            return [_replacement(fate, quote)]
        case Cause.REMOVED_API if found.warned:
            return [f"jax {found.last_good} warned of it: {quote(found.warned)}"]
        case Cause.REMOVED_API:
            return ["JAX no longer takes that argument; its changelog names the new one."]
        case Cause.WARNING:
            return ["The tests make this warning an error; do as it says, or filter it."]
        case Cause.COMPANION if not found.companions[0].after:
            return [f"Declare {quote(found.package)} as a requirement; JAX no longer brings it."]
        case Cause.COMPANION:
            moved = _moves(found.companions, quote)
            return [f"It fails on jax {found.last_good} too, given {moved}; adapt to that."]
        case Cause.CHANGED_NUMBERS:
            command = quote(_command("pinpoint", answer, found))
            return [f"Before widening the tolerance, see which release is right: {command}"]
        case Cause.UNKNOWN:
            return [f"To shrink it: {quote(_command('reduce', answer, found))}"]
    return []


def _command(name: str, answer: Upgrade, found: Break) -> str:
    good, bad = found.last_good or answer.old, found.first_bad or answer.new
    words = ["jaxbugs", name, found.example]
    if not is_version(bad):
        words = ["jaxbugs", "check", found.example, "--jax", good, "--with", "JAX_CHECKOUT"]
    elif name == "reduce":
        words += ["--jax", bad, "--good", good, "--no-confine"]
    else:
        words += ["--jax", f"{good},{bad}"]
    return shlex.join([*words, *(["--with", "."] if answer.is_a_package else [])])


def _replacement(fate: NameFate, quote: Quote) -> str:
    if not (fate.removed_in or fate.deprecated_in):
        return f"Stop using {quote(fate.name)}; no replacement is on record."
    story = quote(fate.name) + describe_fate(fate).removeprefix(fate.name)
    if not fate.advice:
        return f"{story}; JAX named no replacement."
    if fate.replacement != fate.advice:
        return f"{story}; use {quote(fate.replacement)}."
    return f"{story}. JAX says: {quote(fate.advice)}"


def describe_gap(gap: Gap) -> str:
    if gap.difference is None:
        return "A value is NaN or infinite on one side only."
    if not gap.allowed:
        return f"A value is off by {gap.difference:.3g}, where the test allows no difference."
    ratio = gap.difference / gap.allowed
    times = f"{ratio:,.0f}" if 100 <= ratio < 1e9 else f"{ratio:.3g}"
    return f"A value is off by {gap.difference:.3g}: {times} times the {gap.allowed:.3g} allowed."


def describe_flake(answer: Upgrade, flake: Flake) -> str:
    if flake.is_order_effect:
        return "depends on which tests run before it, on both releases"
    (old, old_runs), (new, new_runs) = flake.before, flake.after
    return f"failed {new} of {new_runs} runs, and {old} of {old_runs} on jax {answer.old}"


def describe_not_run(why: WhyNotRun, detail: str, quote: Quote = plain) -> str:
    return f"{_NOT_RUN[why]} ({quote(detail)})" if detail else _NOT_RUN[why]


def footer(answer: Upgrade, quote: Quote = plain) -> Iterator[str]:
    """How the answer came about."""
    detail = quote(answer.origin_detail)
    origin = {
        Origin.FLAG: "",
        Origin.PINS: f" (from {detail})",
        Origin.ENVIRONMENT: f" (from {detail})",
        Origin.LAST_COMMIT: f" (none is pinned; the newest at the last commit, of {detail})",
        Origin.RELEASE_BEFORE: " (none is pinned; the release before)",
    }[answer.origin]
    if answer.python:
        yield f"Compared with jax {answer.old}{origin}, on Python {answer.python} and the CPU."
    if answer.places:
        yield f"Test requirements from {join([quote(place) for place in answer.places])}."
    if answer.pytest_args:
        yield f"Only the tests of {quote(shlex.join(['pytest', *answer.pytest_args]))} ran."
    if answer.unkept:
        yield f"Not as the project has them, even on the old side: {_moves(answer.unkept, quote)}."
    if answer.skipped:
        yield f"Skipped on jax {answer.old}, and so not compared: {answer.skipped:,}."


def _not_run(answer: Upgrade, quote: Quote) -> list[str]:
    groups: dict[str, list[str]] = {}
    for each in answer.not_run:
        groups.setdefault(describe_not_run(each.why, each.detail, quote), []).append(each.test)
    return [f"{why}: {join([quote(t) for t in tests], 3)}" for why, tests in groups.items()]


def _deprecations(answer: Upgrade, quote: Quote) -> list[str]:
    return [
        f"{quote(each.message)} At {join([quote(place) for place in each.places], 2)}"
        + ("." if each.is_new else f"; on jax {answer.old} too.")
        for each in answer.deprecations
    ]


def _already_failing(answer: Upgrade, quote: Quote) -> list[str]:
    """Each error once, however many tests have it."""
    failing = answer.already_failing
    lines = []
    for line, times in Counter(error.line for error in failing.values()).most_common():
        test = next(test for test, error in failing.items() if error.line == line)
        where = "pytest does not start" if test == SESSION else quote(test)
        others = f" and {times - 1:,} more" if times > 1 else ""
        way = ""
        if module := failing[test].missing_module:
            add = quote(f"--with {distribution_of(module)}")
            way = f". Declare it among the test requirements, or pass {add}."
        elif test == SESSION or not answer.passed_before:
            way = ". Name a JAX that it works with in --from, or add what it lacks with --with."
        lines.append(f"{where}{others}: {quote(line)}{way}")
    mended = [f"{len(answer.mended):,} of them pass now."] if answer.mended else []
    return [*_capped(lines), *mended]


def _error(error: Error, quote: Quote) -> str:
    return quote(error.line) + (f" (at {quote(error.place)})" if error.place else "")


def _moves(moves: Sequence[Move], quote: Quote) -> str:
    texts = [f"{m.package} {m.before or 'absent'} -> {m.after or 'absent'}" for m in moves]
    return join([quote(text) for text in texts])


def name_jax(name: str, quote: Quote) -> str:
    return f"jax {name if is_version(name) else quote(name)}"


def _capped(lines: Sequence[str], limit: int = MAX_LISTED) -> list[str]:
    more = [f"And {len(lines) - limit:,} more; the JSON has all."] if lines[limit:] else []
    return [*lines[:limit], *more]
