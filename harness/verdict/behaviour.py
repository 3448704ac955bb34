"""A scenario's status and signature, for comparing one environment with another."""

from dataclasses import dataclass, replace

from harness.corpus.case import Scenario, Signature
from harness.verdict.outcome import Outcome
from harness.verdict.printed import Printout
from harness.verdict.signatures import matches, observed_signature
from harness.verdict.status import Status
from harness.verdict.timing import Timing


@dataclass(frozen=True)
class Behaviour:
    status: Status
    # The scenario's own signature where one matched, else the one observed.
    signature: Signature | None = None
    detail: str = ""
    # With --compare, what it printed or how long it took.
    measure: Printout | Timing | None = None

    def is_alike(self, other: "Behaviour") -> bool:
        """Whether both ended in the same way, whatever was measured."""
        return (self.status, self.signature) == (other.status, other.signature)

    def agrees(self, other: "Behaviour") -> bool:
        """Whether both ended in the same way, and printed the same or took about as long."""
        match self.measure, other.measure:
            case Printout() as mine, Printout() as theirs:
                return self.is_alike(other) and mine.agrees(theirs)
            case Timing() as earlier, Timing() as later:
                return self.is_alike(other) and earlier.agrees(later)
        return self.is_alike(other) and self.measure is other.measure is None

    def joined(self, again: "Behaviour") -> "Behaviour":
        """Itself, with the measure of another run that ended alike taken in."""
        match self.measure, again.measure:
            case Printout() as mine, Printout() as theirs:
                return replace(self, measure=mine.joined(theirs))
            case Timing() as earlier, Timing() as later:
                return replace(self, measure=earlier.joined(later))
        return replace(self, measure=self.measure or again.measure)

    @property
    def is_evidence(self) -> bool:
        return self.status.is_evidence

    @property
    def signature_text(self) -> str | None:
        rule = self.signature
        if rule is None:
            return None
        other = "timeout" if rule.hangs else f"exit {rule.exit}"
        kind = " or ".join(rule.raises or rule.signal) or other
        return f"{kind}: {rule.match}" if rule.match else kind


def behaviour_of(scenario: Scenario, outcome: Outcome, status: Status) -> Behaviour:
    own = next((rule.signature for rule in scenario.known_failures if matches(rule, outcome)), None)
    signature = observed_signature(outcome)
    # A rule from `--match` alone has no kind, so it takes the one observed.
    if own and signature and not (own.raises or own.signal or own.hangs) and own.exit is None:
        own = replace(signature, match=own.match)
    return Behaviour(status, own or signature, outcome.detail)
