from dataclasses import replace
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from harness.corpus.case import Role
from harness.corpus.conditions import Coordinates
from harness.corpus.loading import parse_case
from harness.expectations.rule_writing.revision import Survey
from harness.expectations.rule_writing.writer import revise
from harness.results.from_findings import signature_of
from harness.results.model import Result
from harness.verdict.judging import expected_failure, judge
from harness.verdict.outcome import Ending, Outcome

from support.project import case_text


def bug(*rules):
    return f'role = "bug"\nknown_failures = [{", ".join(rules)}]'


def key_error(when=""):
    return f'{{ when = "{when}", raises = "KeyError" }}' if when else '{ raises = "KeyError" }'


PASS = Outcome(Ending.PASSED)
FAILURES = [Outcome(Ending.RAISED, name, detail=name) for name in ("KeyError", "OSError")]
WHENS = ["", "jax<3", "jax>=4", "jax>=2,<6 and lib<9", "backend==gpu", "jax!=5", "python<3.12"]
RULES = st.builds(
    lambda when, name: key_error(when).replace("KeyError", name),
    st.sampled_from(WHENS),
    st.sampled_from(["KeyError", "OSError", "TypeError"]),
)


def era(jax, backend="cpu"):
    return Coordinates({"jax": str(jax), "lib": f"{jax}.0"}, "3.11.7", backend)


@settings(max_examples=400)
@given(
    st.lists(RULES, min_size=1, max_size=3),
    st.dictionaries(st.integers(2, 6), st.sampled_from([PASS, *FAILURES]), min_size=1),
)
def test_what_was_tested_has_no_news_and_the_rest_is_expected_as_before(rules, seen):
    text = case_text({"test_bug": bug(*rules)}, "def test_bug(): pass", dependencies=["jax", "lib"])
    case = parse_case(Path("lib_1_a.py"), text)
    [before] = case.scenarios
    results = []
    for jax, outcome in seen.items():
        verdict = judge(before, {"test_bug": outcome}, era(jax))
        cell = Result(case.id, "test_bug", Role.BUG, str(jax), "cpu", verdict.status, verdict.news)
        where = {"python": "3.11.7", "packages": era(jax).packages}
        results.append(
            replace(cell, detail=outcome.detail, signature=signature_of(outcome), **where)
        )
    survey = Survey(has_older=lambda package, version: True)
    revision = revise(case, results, survey)
    after = replace(before, known_failures=revision.rules.get("test_bug", before.known_failures))
    assert not any(judge(after, {"test_bug": seen[jax]}, era(jax)).news for jax in seen)
    news = [int(result.column) for result in results if result.news]
    assert bool(news) == bool(revision.rules)

    def is_contradicted(rule):
        was_expected = any(expected_failure(before, era(jax)) is rule for jax in news)
        passes = (jax for jax in seen if seen[jax] is PASS)
        return was_expected or (rule and any(rule.when.holds(era(jax)) for jax in passes))

    for where in (era(jax, backend) for jax in range(1, 9) for backend in ("cpu", "gpu")):
        old, new = expected_failure(before, where), expected_failure(after, where)
        if int(where.packages["jax"]) < min(seen) or not is_contradicted(old):
            assert (new and new.signature) == (old and old.signature), where
