"""Runs a new case on later releases, as only a pass there shows that it asks for what is right."""

from collections.abc import Iterator

from packaging.version import Version

from harness.basics.scrubbing import scrub
from harness.corpus.requirements import versions_of
from harness.execution.findings import Finding
from harness.intake.script_to_scenario import SCENARIO
from harness.verdict.outcome import Outcome
from harness.verdict.signatures import same_outcome
from harness.workflows.add.programs import Programs
from harness.workflows.add.settings import Setting

# Between the report's release and the newest, where the code no longer runs on that.
MAX_RELEASES_BETWEEN = 3


def confirmation(programs: Programs, bad: Finding, setting: Setting) -> Iterator[str]:
    """Sentences on what came of it."""

    def run(other: Setting) -> Outcome:
        [finding] = programs.session.run([programs.job(bad.job.case, other.pins).only([SCENARIO])])
        return finding.outcomes[SCENARIO]

    newest, bug = programs.on_newest(setting), bad.outcomes[SCENARIO]
    if newest.pins == setting.pins:
        return
    outcome = run(newest)
    if outcome.passed:
        yield f"It passes on {newest}, the newest; `jaxbugs bisect --write` finds the fix."
        return
    if same_outcome(outcome, bug):
        yield f"It fails on {newest} too: the bug is alive, or the case asks for the wrong thing."
        return
    otherwise = f"On {newest} it ends otherwise ({scrub(outcome.detail)})"
    low, high = (Version(versions_of(each.pins)["jax"]) for each in (setting, newest))
    releases = programs.session.environments.releases("jax")
    between = [r.version for r in releases if r.is_regular and low < r.number < high]
    for _ in range(MAX_RELEASES_BETWEEN):
        if not between:
            break
        middle = len(between) // 2
        outcome = run(Setting((f"jax=={between[middle]}",), setting.variables))
        if outcome.passed:
            yield f"It passes on jax {between[middle]}. {otherwise}."
            return
        between = between[middle + 1 :] if same_outcome(outcome, bug) else between[:middle]
    yield f"{otherwise}, so nothing confirms the case."
