"""JUnit, Markdown and the badge, read back by parsers of their own."""

from dataclasses import replace
from xml.etree import ElementTree

import junitparser
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from harness.reports.page.html import render_page
from harness.reports.publish import COLOURS, render_badge
from harness.reports.run.junit import render_junit
from harness.reports.run.markdown import render_markdown
from harness.reports.run.overview import Tone
from harness.results.model import Change, Run, Shard
from harness.verdict.status import Status

from support.made_up_runs import result, run_of

QUICK = settings(max_examples=60)
MARKUP = ["`", "|", "\\", "<b>", "]]>", "[a](b)", "*", "\n", "\r", " ", "@name", "\x1b", "\0", "&"]
TEXTS = st.lists(st.sampled_from(MARKUP) | st.text(max_size=2), min_size=1).map("".join)
INCOMPLETE = {
    "interrupted": run_of(result(), partial=True),
    "missing shard": run_of(result(), shards=[Shard(1, 2)], merged=True),
    "error": run_of(result(), result("error", column="latest", detail="no such index")),
    "all skipped": run_of(result("skipped")),
    "empty": run_of(),
}


def junit(run: Run) -> junitparser.JUnitXml:
    return junitparser.JUnitXml.fromstring(render_junit(run).encode())


def run_with_text_everywhere(text: str) -> Run:
    news = result("failed", "regressed", case=text, scenario=text, column=text, detail=text)
    return run_of(
        replace(news, output=text, command=text, cached=True, date=text),
        result("error", detail=text),
        result("skipped", backend="gpu", detail=text),
        changes=[Change(*news.key, Status.PASSED, Status.FAILED, text, [text])],
        warnings=[text],
        date=text,
    )


def test_in_junit_news_fails_and_known_failures_do_not() -> None:
    statuses = ("error", "skipped", "passed", "masked", "reproduced", "failed")
    results = [result(status, scenario=status) for status in statuses]
    report = junit(run_of(*results, result("passed", "fixed", scenario="fixed")))
    outcomes = {
        case.name.partition("[")[0]: [type(outcome).__name__ for outcome in case.result]
        for suite in report
        for case in suite
    }
    assert outcomes == {
        "passed": [],
        "fixed": ["Failure"],
        "error": ["Error"],
        **{name: ["Skipped"] for name in ("skipped", "masked", "reproduced", "failed")},
    }
    assert (report.tests, report.failures, report.errors) == (7, 1, 1)


@pytest.mark.parametrize("run", INCOMPLETE.values(), ids=INCOMPLETE)
def test_an_incomplete_run_looks_green_nowhere(run: Run) -> None:
    assert run.exit_code != 0
    assert junit(run).errors
    assert COLOURS[Tone.INCOMPLETE] in render_badge(run)
    assert render_markdown(run).startswith(("## jaxbugs: Incomplete", "## jaxbugs: Nothing"))
    assert 'class="tone-incomplete"' in render_page(run)


@pytest.mark.parametrize(
    ("run", "label", "tone"),
    [
        (run_of(result("reproduced")), "no news", Tone.QUIET),
        (run_of(result("passed", "fixed")), "1 fixed", Tone.NEWS),
        (run_of(result("passed", "fixed"), partial=True), "1 fixed, incomplete", Tone.NEWS),
        (run_of(result("failed")), "1 failed", Tone.NEUTRAL),
        (run_of(result(unstable=True)), "no news, 1 unstable", Tone.NEUTRAL),
        (run_of(result(), shards=[Shard(1, 2)]), "shard 1/2 only", Tone.NEUTRAL),
    ],
)
def test_badge(run: Run, label: str, tone: Tone) -> None:
    badge = ElementTree.fromstring(render_badge(run))
    assert badge.get("aria-label") == f"jaxbugs: {label}"
    assert COLOURS[tone] in {node.get("fill") for node in badge.iter()}


@pytest.mark.parametrize(
    ("results", "label", "sentence"),
    [
        ([result("masked"), result(scenario="test_control")], "no bug was tested", "Every bug"),
        (
            [result(), result("skipped", column="latest", detail="no wheel")],
            "latest skipped",
            "Nothing ran on latest: no wheel.",
        ),
    ],
)
def test_a_run_that_showed_too_little_says_so_and_is_not_green(results, label, sentence) -> None:
    run = run_of(*results)
    assert label in render_badge(run) and COLOURS[Tone.QUIET] not in render_badge(run)
    assert sentence in render_page(run) and sentence in render_markdown(run)


def test_an_absent_gpu_leaves_a_run_green() -> None:
    assert COLOURS[Tone.QUIET] in render_badge(run_of(result(), result("skipped", backend="gpu")))


def test_cached_results_carry_their_date() -> None:
    run = run_of(result(cached=True, date="2026-11-05T08:00:00Z"))
    for render in (render_junit, render_markdown, render_page):
        assert "2026-11-05" in render(run)


@QUICK
@given(TEXTS)
@example("\udc80\uffff")
def test_junit_stays_well_formed(text: str) -> None:
    report = junit(run_with_text_everywhere(text))
    assert (report.tests, report.failures, report.errors) == (3, 1, 1)


@QUICK
@given(TEXTS.filter(str.strip))
@example("a\\|b www.example.com #1")
def test_text_adds_no_markup_to_markdown(text: str) -> None:
    def markup(source: str) -> list[str]:
        blocks = (
            MarkdownIt().enable("table").parse(render_markdown(run_with_text_everywhere(source)))
        )
        inline = [child for block in blocks for child in block.children or []]
        assert not any("@name" in token.content for token in inline if token.type == "text")
        return [t.type for t in blocks + inline if t.type not in ("text", "code_inline")]

    assert markup(text) == markup("plain")


def test_markdown_of_any_size_fits_an_issue() -> None:
    results = [
        result(status, news, case=f"case_{n}", column=status, detail=f"{n} " + "é" * 900)
        for n in range(1000)
        for status, news in [("failed", "regressed"), ("error", None)]
    ]
    text = render_markdown(run_of(*results, warnings=["w" * 900] * 500))
    assert len(text.encode()) < 60_000
    assert "1,000 regressed" in text and "more in index.html" in text
