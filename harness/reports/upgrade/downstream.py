"""The answer of `downstream`: which libraries a JAX breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.reports.console import Heading
from harness.reports.upgrade.data import upgrade_json
from harness.reports.upgrade.sentences import Quote, name_jax, plain
from harness.reports.upgrade.terminal import upgrade_lines
from harness.reports.wording import join
from harness.workflows.downstream.stored import Tested
from harness.workflows.upgrade.model import Upgrade, Verdict


def named(tested: Tested) -> Upgrade:
    """Its answer, with the library's release in the project's name."""
    return replace(tested.answer, project=f"{tested.library} {tested.version}".strip())


def verdict_of(libraries: Sequence[Tested]) -> Verdict:
    verdicts = {each.answer.verdict for each in libraries}
    if Verdict.BREAKS in verdicts:
        return Verdict.BREAKS
    return Verdict.SAFE if verdicts == {Verdict.SAFE} else Verdict.INCONCLUSIVE


def summaries(libraries: Sequence[Tested], quote: Quote = plain) -> Iterator[str]:
    """A few sentences for each JAX that was the target; as a rule there is one."""
    for target in dict.fromkeys(each.answer.new for each in libraries):
        its = [each for each in libraries if each.answer.new == target]
        names = {v: join([e.library for e in its if e.answer.verdict is v]) for v in Verdict}
        jax, parts = name_jax(target, quote), []
        if names[Verdict.BREAKS]:
            parts.append(f"{jax} breaks {names[Verdict.BREAKS]}.")
        if names[Verdict.SAFE]:
            subject = "It" if parts else jax
            parts.append(f"{subject} breaks none of the tests run of {names[Verdict.SAFE]}.")
        if names[Verdict.INCONCLUSIVE]:
            subject = "it" if parts else jax
            parts.append(f"Cannot tell whether {subject} breaks {names[Verdict.INCONCLUSIVE]}.")
        yield " ".join(parts)


def downstream_lines(libraries: Sequence[Tested]) -> Iterator[str]:
    """The summary, then each library's answer, the broken ones first."""
    if not libraries:
        yield "This shard has no library."
    yield from map(Heading, summaries(libraries))
    for tested in gravest_first(libraries):
        yield from ("", "-" * 72)
        yield from upgrade_lines(named(tested))


def gravest_first(libraries: Sequence[Tested]) -> list[Tested]:
    order = [Verdict.BREAKS, Verdict.INCONCLUSIVE, Verdict.SAFE]
    return sorted(libraries, key=lambda each: order.index(each.answer.verdict))


def downstream_json(libraries: Sequence[Tested]) -> dict[str, object]:
    return {
        "verdict": verdict_of(libraries),
        "libraries": [
            {
                "name": each.library,
                "version": each.version or None,
                "date": each.date,
                "answer": upgrade_json(each.answer),
            }
            for each in libraries
        ],
    }
