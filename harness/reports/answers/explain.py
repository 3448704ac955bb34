"""Puts an explanation into one screen of text."""

from harness.workflows.explain.model import (
    USER,
    Explanation,
    KnownCase,
    Leak,
    LeakConclusion,
    Tracer,
    Workaround,
)

MAX_LINES = 25
_TRACERS_SHOWN = 3
_CASES_SHOWN = 2


def describe(explanation: Explanation) -> str:
    leaks, scenarios = explanation.leaks, explanation.scenarios
    jax = f"jax {explanation.jax}" if explanation.jax else "no jax"
    title = f"{explanation.case} ({jax}, Python {explanation.python}): {_finding(explanation)}"
    doubts = [f"{watched.scenario} {watched.doubt}" for watched in scenarios if watched.doubt]
    doubts = _cut(doubts, 3, "scenarios")
    ending = ["", *doubts] if doubts and leaks else doubts
    room = MAX_LINES - 1 - len(ending)
    return "\n".join([title, *_describe_leaks(leaks, len(scenarios) > 1, room), *ending])


def _finding(explanation: Explanation) -> str:
    if explanation.leaks:
        return _count(len(explanation.leaks), "leak")
    traces = _count(sum(watched.traces for watched in explanation.scenarios), "trace")
    if explanation.conclusion is LeakConclusion.INCONCLUSIVE:
        return f"inconclusive; nothing leaked from the {traces} seen, but"
    return f"no leak in {traces}"


def _describe_leaks(leaks: list[Leak], name_scenarios: bool, room: int) -> list[str]:
    """As many in full as leave a line for each of the others."""
    lines: list[str] = []
    for index, leak in enumerate(leaks):
        told = {case.id for earlier in leaks[:index] for case in earlier.cases}
        block = ["", *_in_full(leak, name_scenarios, told)]
        later = len(leaks) - index - 1
        if index and len(lines) + len(block) + (later + 1 if later else 0) > room:
            rest = [_in_brief(leak, name_scenarios) for leak in leaks[index:]]
            return [*lines, "", *_cut(rest, room - len(lines) - 1, "leaks; --json lists them all")]
        lines += block
    return lines


def _in_full(leak: Leak, name_scenario: bool, told: set[str]) -> list[str]:
    shown = leak.tracers[:_TRACERS_SHOWN]
    what = [_describe_tracer(tracer) for tracer in shown]
    if leak.count > len(shown):
        what.append(f"at least {leak.count} tracers in all")
    rows = [("in", [leak.scenario])] if name_scenario else []
    rows += [("what", what), ("held by", [leak.holder]), ("whose", [_describe_owner(leak)])]
    for case in leak.cases[:_CASES_SHOWN]:
        rows.append(("case", [case.id] if case.id in told else _describe_case(case)))
    return [
        f"{'' if position else label:<9}{text}"
        for label, texts in rows
        for position, text in enumerate(texts)
    ]


def _in_brief(leak: Leak, name_scenario: bool) -> str:
    start = f"in {leak.scenario}, " if name_scenario else ""
    return f"{start}{_describe_tracer(leak)}; held by {leak.holder}; {_describe_owner(leak)}"


def _describe_tracer(tracer: Tracer) -> str:
    trace = f"{tracer.transformation or 'a trace'}({tracer.function or '...'})"
    if tracer.argument:
        return f"{trace}: argument {tracer.argument}, {tracer.aval}"
    made_at = f" made at {tracer.made_at}" if tracer.made_at else ""
    called_from = f" (called from {tracer.called_from})" if tracer.called_from else ""
    return f"{trace}: value {tracer.aval}{made_at}{called_from}"


def _describe_owner(leak: Leak) -> str:
    names = {
        USER: "your code",
        "jax": "JAX itself",
        "python": "the standard library",
        "unknown": "unknown",
    }
    owner = names.get(leak.owner, f"the library {leak.owner}")
    at = f", {leak.owner_at}" if leak.owner_at else ""
    is_handed_over = leak.kept_by_jax and leak.owner != "jax"
    return f"{owner}{at}" + (": JAX keeps what is defined there" if is_handed_over else "")


def _describe_case(case: KnownCase) -> list[str]:
    workarounds = sorted(case.workarounds, key=lambda workaround: not workaround.works)
    described = _cut([_describe_workaround(w) for w in workarounds], 3, "workarounds")
    return [f"{case.id} has this signature" + (f": {case.issue}" if case.issue else ""), *described]


def _describe_workaround(workaround: Workaround) -> str:
    variables = " ".join(f"{name}={value}" for name, value in workaround.env.items())
    verb = "work" if workaround.works else "fail"
    evidence = (
        f"seen to {verb} on this release"
        if workaround.seen
        else f"expected to {verb}, with no run on record for this release"
    )
    return f"workaround {workaround.scenario}{f' ({variables})' if variables else ''}: {evidence}"


def _cut(lines: list[str], most: int, things: str) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"and {len(lines) - most + 1} more {things}"]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
