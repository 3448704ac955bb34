"""Looks for the reported bug in each of a report's programs, from one setting to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from packaging.version import Version

from harness.basics.errors import HarnessError
from harness.corpus.requirements import versions_of
from harness.intake.symptoms import missing_package
from harness.verdict.outcome import Ending
from harness.workflows.add.programs import Attempt, Programs, Shown
from harness.workflows.add.settings import Setting, Settings

MAX_SETTINGS = 16
# One key gives other draws from this release on.
NEW_RANDOM_BITS = Version("0.5.0")


@dataclass
class Search:
    programs: Programs
    # The report's own program first, and advice last.
    codes: Sequence[str]
    shown: Shown | None = None
    # The runs of every program where the bug showed; if it never did, the first runs.
    attempts: list[Attempt] = field(default_factory=list)
    tried: list[Setting] = field(default_factory=list)

    def run(self, settings: Settings, first: Setting) -> None:
        own = self._try(first)[0]
        facts = own.finding.facts
        ran_on = (
            {**facts.packages, "python": facts.python.rpartition(".")[0]} if facts.python else {}
        )
        # No other version supplies a package or a name, and each try of a hang takes minutes.
        is_hopeless = (
            missing_package(own.outcome)
            or own.outcome.ending is Ending.TIMEOUT
            or (self.attempts and all(each.outcome.name == "NameError" for each in self.attempts))
        )
        if not self.shown and own.outcome.passed:
            self.shown = self._by_working_release(own, first)
        further = chain() if self.shown or is_hopeless else settings.further(first, ran_on)
        for setting in islice((s for s in further if s not in self.tried), MAX_SETTINGS):
            self.programs.session.observer.note(f"The bug did not show; trying {setting}.")
            self._try(setting)
            if self.shown:
                break
        if not self.attempts:
            raise could_not_run(self.programs.report.place, own.outcome.detail)

    def _try(self, setting: Setting) -> list[Attempt]:
        attempts = self.programs.run_repairing(self.codes, setting)
        self.tried.append(setting)
        self.shown = next(
            filter(None, (self.programs.shown_by(a, setting) for a in attempts)), None
        )
        if self.shown or (not self.attempts and attempts[0].outcome.ran):
            self.attempts = attempts
        return attempts

    def _by_working_release(self, attempt: Attempt, setting: Setting) -> Shown | None:
        """Takes the right value from a release that the report says has it."""
        report = self.programs.report
        for package, version in () if report.exceptions else report.working.items():
            good = setting.with_pin(package, version)
            sides = {Version(versions_of(s.pins)["jax"]) < NEW_RANDOM_BITS for s in (setting, good)}
            if package not in attempt.finding.facts.packages or (
                len(sides) > 1 and "random" in attempt.code
            ):
                continue
            runs = self.programs.run([(attempt.code, good.variables)] * 2, good.pins, again=True)
            if all(each.outcome.passed for each in runs):
                first, again = (each.oracles for each in runs)
                if check := attempt.oracles.check_by_release(first, again, f"{package} {version}"):
                    return Shown(attempt, setting, check)
        return None


def could_not_run(place: str, reason: str) -> HarnessError:
    return HarnessError(
        f"{place}: could not run ({reason.rstrip('.')}); "
        "name other versions or packages with --jax, --python and --with"
    )
