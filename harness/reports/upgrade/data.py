"""An upgrade's answer as JSON. docs/reference/schemas/upgrade.schema.json describes it."""

from dataclasses import asdict

from harness.reports.upgrade.sentences import headline, remedies
from harness.workflows.upgrade.model import Break, Error, Move, Upgrade


def upgrade_json(answer: Upgrade) -> dict[str, object]:
    return {
        "verdict": answer.verdict,
        "summary": headline(answer),
        "project": answer.project,
        "from": answer.old,
        "from_origin": answer.origin,
        "to": answer.new,
        "python": answer.python,
        "newest_safe": answer.newest_safe or None,
        "breaks": [_break(answer, each) for each in answer.breaks],
        "passed_before": len(answer.passed_before),
        "passed_after": answer.passed_after,
        "skipped": answer.skipped,
        "already_failing": [test or "." for test in answer.already_failing],
        "mended": answer.mended,
        "flaky": [each.test for each in answer.flaky],
        "not_run": [each.test for each in answer.not_run],
        "reasons": {
            **{test or ".": error.line for test, error in answer.already_failing.items()},
            **{each.test: each.error.line for each in answer.flaky},
            **{each.test: each.why for each in answer.not_run},
        },
        "deprecations": [
            {
                "message": each.message,
                "name": each.fate and each.fate.name,
                "used_at": each.places,
                "new": each.is_new,
            }
            for each in answer.deprecations
        ],
        "slower": [asdict(each) for each in answer.slower],
        "moved": list(map(_move, answer.moved)),
        "forbidden_by": [*answer.forbidding, *filter(None, [answer.overridden])],
        "whole_runs": answer.whole_runs,
        "stopped_by": answer.stopped_by,
    }


def _break(answer: Upgrade, found: Break) -> dict[str, object]:
    gap, line, restoring = found.gap, found.line, found.restoring
    at = None
    if line and line.file:
        at = {"file": line.file, "line": line.line, "function": line.function}
    return {
        "tests": found.tests,
        "package": found.package or None,
        "first_bad": found.first_bad or None,
        "last_good": found.last_good or None,
        "untested": found.untested,
        "checked": found.checked,
        "cause": found.cause,
        "known": [each.case for each in found.known],
        "remedy": " ".join(remedies(answer, found)),
        "error": _error(found.error),
        "later_errors": list(map(_error, found.later)),
        "companions": list(map(_move, found.companions)),
        "after": found.after,
        "restored_by": [{restoring.variable: restoring.value}] if restoring else [],
        "difference": gap and gap.difference,
        "tolerance": gap and gap.allowed,
        "at": at,
    }


def _error(error: Error) -> dict[str, object]:
    fate = error.fate
    return {
        "message": error.line,
        "place": error.place or None,
        "name": fate and fate.name,
        "replacement": (fate and fate.replacement) or None,
    }


def _move(move: Move) -> dict[str, object]:
    return {"package": move.package, "from": move.before or None, "to": move.after or None}
