"""What `add` is about to run, and what came of it, as text."""

from collections.abc import Iterator

from harness.basics.scrubbing import scrub
from harness.corpus.requirements import name_of
from harness.workflows.add.conclusion import Addition
from harness.workflows.add.proposal import Proposal


def proposal_lines(proposal: Proposal) -> Iterator[str]:
    place, source = proposal.report.place, proposal.pinned_draft.source
    yield f"The code from {place}, as it would run:\n\n{source}"
    for variant in proposal.report.variants:
        yield f"Another program from the same thread, which would run too:\n\n{variant.code}"
    if advised := proposal.report.advised_variables:
        yield f"Variables to try, from the thread: {', '.join(map('='.join, advised.items()))}"
    yield f"Packages, guessed from the issue: {', '.join(proposal.packages)}"


def addition_lines(addition: Addition) -> Iterator[str]:
    finding = addition.finding
    case, facts = finding.job.case, finding.facts
    names = dict.fromkeys(map(name_of, (*case.reported, *case.dependencies)))
    versions = [f"{name} {facts.packages[name]}" for name in names if name in facts.packages]
    yield f"Ran on {', '.join([*versions, f'Python {facts.python}'])}:"
    width = max(len(scenario.name) for scenario in case.scenarios)
    for scenario in case.scenarios:
        outcome = finding.outcomes[scenario.name]
        ending = "passed" if outcome.passed else scrub(outcome.detail)
        yield f"  {scenario.name:{width}}  {scenario.role:10}  {ending}"
    if addition.case:
        yield f"Wrote {addition.case.path}"
    yield from addition.notes
    if addition.problems:
        yield "\n  ".join(["`jaxbugs lint` still wants:", *addition.problems])


def refusal_line(addition: Addition) -> str:
    kept = f" The draft is in {addition.draft}." if addition.draft else ""
    return f"jaxbugs: {addition.report.place}: {addition.refusal}.{kept}"
