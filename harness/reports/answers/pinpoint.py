"""The answer of `pinpoint`, as text, as JSON and as a report to paste."""

import math
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from harness.reports.answers.pinpoint_gaps import describe_gap
from harness.reports.console import Heading, visible
from harness.reports.output_diff import describe_ratio, ratio_json, scope_lines, side_by_side
from harness.reports.wording import code, count, describe_moves, join
from harness.verdict.scope import scope_of
from harness.workflows.pinpoint.model import Cause, Conclusion, Frame, Pinpointed, Values
from harness.workflows.pinpoint.slowdown import slower_side

MAX_OPERATIONS = 8


@dataclass(frozen=True)
class Answer:
    found: Pinpointed
    # By the name that it was meant to have, where each file was written.
    files: Mapping[str, Path]

    def lines(self) -> Iterator[str]:
        found = self.found
        yield Heading(self.headline())
        yield from (f"  {label + ':':12}{text}" for label, text in self._facts())
        yield from (describe_gap(found, gap, detail) for gap, detail in found.gaps.items())
        if found.conclusion is Conclusion.SAME and not found.ratio:
            yield from scope_lines(scope_of(found.behaviours))
        elif not found.ratio:
            names = [f"jax {release}" for release in found.releases]
            yield from side_by_side(list(zip(names, found.behaviours, strict=False)))
        if found.moved and found.conclusion is not Conclusion.SAME:
            yield f"Also differs: {describe_moves(found.moved)}."
        for_the_remedy = f", and {found.remedy_runs} to look for a remedy" * bool(found.remedy_runs)
        yield f"It took {count(found.runs, 'run')} of the program{for_the_remedy}."

    def short_lines(self) -> Iterator[str]:
        """For another command's answer, which has the outputs and the times already."""
        if self.found.conclusion is Conclusion.INCONCLUSIVE:
            gaps = (describe_gap(self.found, *gap) for gap in self.found.gaps.items())
            yield f"No line is named. {' '.join(gaps)}"
            return
        yield self.headline()
        yield from (f"{label}: {text}" for label, text in self._facts() if label != "time")

    def headline(self) -> str:
        found = self.found
        first, second = found.releases
        match found.conclusion:
            case Conclusion.COMPUTATION:
                what = (
                    "A gradient" if found.cause and found.cause.is_derivative else "A computation"
                )
                if found.wrong_on:
                    return f"{what} is wrong on jax {found.wrong_on}."
                return f"{what} gives other values from the same inputs on jax {second}."
            case Conclusion.SETTING:
                return (
                    f"A default changed between jax {first} and {second}. No release is at fault."
                )
            case Conclusion.ROUNDING:
                return "It is only rounding, which the program amplifies. No release is at fault."
            case Conclusion.SLOWER:
                assert found.ratio and found.slowdown
                slower, slowdown = found.releases[slower_side(found.ratio)], found.slowdown
                return f"jax {slower} is slower at {slowdown.phase} {slowdown.name}."
            case Conclusion.SAME:
                what = "takes about as long" if found.ratio else "gives the same results"
                return f"The program {what} on jax {first} and {second}."
            case Conclusion.UNSTEADY:
                sides = join([found.releases[side] for side in found.unsteady])
                return f"The program differs from itself on jax {sides}, so no two runs compare."
            case Conclusion.INCONCLUSIVE:
                return f"Cannot tell why jax {first} and {second} differ, or whether they do."

    def _facts(self) -> Iterator[tuple[str, str]]:
        found, place = self.found, self.found.place
        if place and place.user:
            yield "at", _where(place.user)
        if place and place.library:
            yield "library", _where(place.library)
        if found.conclusion is Conclusion.UNSTEADY:
            yield "source", _source_of_chance(found)
        if found.cause:
            yield from _cause_facts(found, found.cause)
        yield from _rounding_facts(found)
        yield from _time_facts(found)
        for cause in found.harmless:
            at = f" at {_where(cause.user)}" if cause.user else ""
            yield "harmless", f"{cause.call.name} differs too{at}, but the results do not show it"
        if remedy := found.remedy:
            line = " ".join(f"{k}={shlex.quote(v)}" for k, v in remedy.variables.items())
            how = "to within a hundredth of the gap" if remedy.is_only_near else "verified"
            yield "restore", f"{line}  (on jax {found.releases[remedy.side]}; {how})"
        if found.known:
            yield "known as", f"{join(found.known)}, by its functions and by when it shows"
        yield from self._file_facts()

    def _file_facts(self) -> Iterator[tuple[str, str]]:
        reproducer, files = self.found.reproducer, self.files
        if reproducer and "reproducer.py" in files:
            bad, good = (
                self.found.releases[s] for s in (reproducer.failing, 1 - reproducer.failing)
            )
            yield "reproducer", f"{files['reproducer.py']} fails on jax {bad} and passes on {good}"
            if reproducer.has_users_data:
                holder = files.get("inputs.npz", files["reproducer.py"])
                yield "warning", f"{holder} holds your program's data; read it before you share it"
            yield "draft case", str(files["draft_case.py"])
        if "report.md" in files:
            yield "to paste", str(files["report.md"])

    def as_markdown(self) -> str:
        """A report for an issue tracker. It has the reproducer, but none of the program."""
        found = self.found
        lines = [f"### {code(self.headline(), 400)}", ""]
        lines += [f"- {label}: {code(text, 600)}" for label, text in self._facts()]
        lines += [f"- {code(describe_gap(found, *gap), 600)}" for gap in found.gaps.items()]
        if found.moved:
            lines.append(f"- also differs: {code(describe_moves(found.moved), 600)}")
        if found.reproducer:
            bad = found.releases[found.reproducer.failing]
            good = found.releases[1 - found.reproducer.failing]
            lines += ["", f"This fails on jax {bad} and passes on {good}, on the CPU:", ""]
            lines += ["````python", visible(found.reproducer.script).rstrip(), "````"]
        return "\n".join([*lines, "", "Found by `jaxbugs pinpoint`.", ""])

    def as_json(self) -> dict[str, object]:
        found, place, cause = self.found, self.found.place, self.found.cause
        slowdown, reproducer = found.slowdown, self.files.get("reproducer.py")
        return {
            "conclusion": found.conclusion,
            "summary": self.headline(),
            "jax": list(found.releases),
            "at": asdict(place.user) if place and place.user else None,
            "in_library": asdict(place.library) if place and place.library else None,
            "computation": (cause.call.name if cause else place and place.name) or None,
            "operations": cause.operations if cause else slowdown.operations if slowdown else [],
            "in_a_derivative": bool(cause and cause.is_derivative),
            "loop_steps": cause.steps if cause else [],
            "values": asdict(cause.values) if cause and cause.values else None,
            "wrong_on": found.wrong_on,
            "reference": cause.reference if cause and found.wrong_on else None,
            "restored_by": [found.remedy.variables] if found.remedy else [],
            "phase": slowdown.phase if slowdown else None,
            "time": ratio_json(found.ratio) if found.ratio else None,
            "reproducer": str(reproducer) if reproducer else None,
            "holds_your_data": bool(found.reproducer and found.reproducer.has_users_data),
            "files": list(map(str, self.files.values())),
            "known": found.known,
            "moved": found.moved,
            "cannot_tell": [describe_gap(found, gap, detail) for gap, detail in found.gaps.items()],
            "runs": found.runs,
            "runs_for_a_remedy": found.remedy_runs,
        }


def _where(frame: Frame) -> str:
    return f"{frame.file}:{frame.line}, in {frame.function}"


def _source_of_chance(found: Pinpointed) -> str:
    recorded = found.recorded[found.unsteady[0]]
    if recorded.unseeded:
        return f"likely {recorded.unseeded[0].source}, which has no fixed seed; give it one"
    if recorded.parting and recorded.parting.same_inputs:
        return f"{recorded.parting.name} gives other results from the same inputs"
    start = f"{recorded.parting.name} gets other inputs" if recorded.parting else "not in JAX"
    return f"{start}; look for a clock, the order of a set or of files, or threads"


def _cause_facts(found: Pinpointed, cause: Cause) -> Iterator[tuple[str, str]]:
    call = cause.call
    turn = f"call {cause.turns[1] + 1} of " if cause.turns else ""
    line = f" from {call.user.file}:{call.user.line}" if call.user else ""
    loops = ["a loop", *["a loop in that"] * len(cause.steps)]
    steps = "".join(
        f", at step {n + 1} of {loop}" for n, loop in zip(cause.steps, loops, strict=False)
    )
    yield "within", f"{turn}{call.name}{line}{steps}"
    if cause.operations:
        derivative = ", in the derivative of that line" if cause.is_derivative else ""
        yield "operations", join(cause.operations, MAX_OPERATIONS) + derivative
    if cause.values:
        yield from _value_facts(found, cause.values)
    if cause.slopes:
        first, second, right = cause.slopes
        on_each = f"{first} on {found.releases[0]} and {second} on {found.releases[1]}"
        yield "slope", f"{right} by finite differences; the gradient gives {on_each}"
    if found.wrong_on:
        right_on = found.releases[1 - found.releases.index(found.wrong_on)]
        yield "reference", f"{cause.reference}; only jax {right_on} agrees with it"


def _value_facts(found: Pinpointed, values: Values) -> Iterator[tuple[str, str]]:
    array = f"{values.dtype}{values.shape}".replace(" ", "")
    yield (
        "values",
        f"{values.differing:,} of {math.prod(values.shape):,} differ in a result, {array}",
    )
    for n, index in enumerate(values.indexes):
        both = (
            f"{values.first[n]} on {found.releases[0]}, {values.second[n]} on {found.releases[1]}"
        )
        yield str(index), both + (f", {values.reference[n]} in float64" if values.reference else "")


def _rounding_facts(found: Pinpointed) -> Iterator[tuple[str, str]]:
    together, nudge = found.side_by_side, found.nudge
    if not (together and nudge):
        return
    steps = f", and {count(together.steps, 'step')} of loops one by one" * bool(together.steps)
    yield "compared", f"{count(together.calls, 'computation')} from the same inputs{steps}"
    gap = f"typically by {together.ulps:.1f} units in the last place"
    yield "rounding", f"{together.rounded:,} of them differ, {gap}"
    moved = f"{_share(nudge.moved)}; the releases differ by {_share(nudge.between_releases)}"
    yield "a nudge", f"of {nudge.ulps} such on jax {found.releases[0]} moves the results by {moved}"


def _share(share: float) -> str:
    return f"{100 * share:.2g}%" if math.isfinite(share) else "more than their numbers"


def _time_facts(found: Pinpointed) -> Iterator[tuple[str, str]]:
    if found.ratio:
        yield "time", describe_ratio(found.ratio)
    if slowdown := found.slowdown:
        pairs = zip(slowdown.seconds, found.releases, strict=True)
        yield slowdown.phase, join([f"{seconds:.3g} s on {release}" for seconds, release in pairs])
        if slowdown.compilations[0] != slowdown.compilations[1]:
            times = zip(slowdown.compilations, found.releases, strict=True)
            yield "compiled", join([f"{count(n, 'time')} on {release}" for n, release in times])
        if slowdown.operations:
            yield "operations", join(slowdown.operations)
