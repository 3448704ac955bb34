"""JUnit XML: news is a failure, and whatever keeps a run from being whole is an error."""

import re
from collections import defaultdict
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.reports.run.news import NEWS_SENTENCES
from harness.reports.run.overview import overview_of
from harness.reports.wording import first_line, when
from harness.results.model import Result, Run
from harness.verdict.status import Status

# XML 1.0 cannot hold these, even as character references.
FORBIDDEN_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render_junit(run: Run) -> str:
    suites: dict[str, list[Element]] = defaultdict(list)
    for number, gap in enumerate(overview_of(run).gaps, 1):
        suites["run"].append(_run_case(f"complete[{number}]", "error", gap))
    for number, sentence in enumerate(overview_of(run).unshown, 1):
        suites["run"].append(_run_case(f"shown[{number}]", "skipped", sentence))
    if run.missing_shards and not run.merged:
        suites["run"].append(_run_case("other shards", "skipped", f"only {run.shards[0]} ran here"))
    for result in run.results:
        suites[f"{result.column} ({result.backend})"].append(_test_case(result))
    return as_xml(suites)


def as_xml(suites: Mapping[str, list[Element]]) -> str:
    """The document with these test cases, by the name of their suite."""
    everything = [case for cases in suites.values() for case in cases]
    root = Element("testsuites", _totals(everything), name="jaxbugs")
    for name, cases in suites.items():
        skipped = str(_count(cases, "skipped"))
        SubElement(root, "testsuite", _totals(cases), name=name, skipped=skipped).extend(cases)
    indent(root)
    text = FORBIDDEN_CHARACTERS.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _run_case(name: str, outcome: str, message: str) -> Element:
    case = Element("testcase", classname="jaxbugs", name=name, time="0.000")
    SubElement(case, outcome, type="incomplete", message=message)
    return case


def _test_case(result: Result) -> Element:
    name = f"{result.scenario}[{result.column}-{result.backend}]"
    case = Element("testcase", classname=result.case, name=name, time=f"{result.duration:.3f}")
    message = f"{result.status}: {first_line(result.detail)}"
    if result.news:
        message = f"{result.news}: {NEWS_SENTENCES[result.news]}. {first_line(result.detail)}"
        SubElement(case, "failure", type=result.news, message=message.strip()).text = _body(result)
    elif result.status is Status.ERROR:
        SubElement(case, "error", type=result.status, message=message).text = _body(result)
    elif result.status is not Status.PASSED:
        # As pytest writes an expected failure: it is neither a failure nor a pass.
        SubElement(case, "skipped", type=result.status, message=message)
    if result.cached:
        SubElement(case, "system-out").text = f"Cached result of {when(result.date)}."
    return case


def _body(result: Result) -> str:
    parts = [
        result.output or result.detail,
        result.expected and f"Expected: {result.expected}",
        result.command and f"Repeat with: {result.command}",
    ]
    return "\n\n".join(filter(None, parts))


def _totals(cases: list[Element]) -> dict[str, str]:
    return {
        "tests": str(len(cases)),
        "failures": str(_count(cases, "failure")),
        "errors": str(_count(cases, "error")),
        "time": f"{sum(float(case.attrib['time']) for case in cases):.3f}",
    }


def _count(cases: list[Element], outcome: str) -> int:
    return sum(case.find(outcome) is not None for case in cases)
