"""The page's search gives the answers of `jaxbugs search` and `jaxbugs audit`."""

import re

import pytest

from harness.expectations.affected import Answer
from harness.workflows.audit.findings import audit, libraries_of
from harness.workflows.audit.targets import read_targets
from harness.workflows.audit.usage import Usage
from harness.workflows.search import rank

from support.chromium import launched
from support.snapshot import (
    CLUES,
    EXAMPLES,
    HISTORIES,
    NEW_LEAK,
    TRACEBACKS,
    as_a_user_has_it,
    snapshot_page,
    without_its_error,
)

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "index.html"
    path.write_text(snapshot_page(), encoding="utf-8")
    with launched() as browser:
        page = browser.new_page()
        page.goto(path.as_uri())
        page.locator("#filters").wait_for()
        yield page


@pytest.fixture
def search_page(page):
    """Types texts into the snapshot's page. For each, the cases in view with why and heading."""
    # All in one call, since drawing the page between them takes longer than searching.
    script = """(texts) => texts.map((text) => {
        const box = document.querySelector("[name=q]");
        box.value = text;
        box.dispatchEvent(new Event("input", { bubbles: true }));
        let group = "";
        return [...document.querySelectorAll("tbody:not([hidden])")].map((body) => [
            body.dataset.case,
            body.querySelector(".why").textContent,
            group = body.querySelector(".group")?.textContent ?? group,
        ]);
    })"""
    return lambda *texts: page.evaluate(script, list(texts))


def test_the_page_ranks_alike(search_page):
    samples = {case: text for text, case in TRACEBACKS.items()}.values()
    pasted = [as_a_user_has_it(text, TRACEBACKS[text]) for text in samples]
    texts = [*EXAMPLES, "leak", "nan gradient", *samples, *pasted, NEW_LEAK]
    texts += [without_its_error(text) for text in pasted[::10]]
    for text, shown in zip(texts, search_page(*texts), strict=True):
        # A case with columns of its own has a table of its own, above or below the others.
        ranked = [(each.id, each.why) for each in rank(CLUES, text)]
        own = [id.startswith("gotch") for id, _ in ranked]
        expected = sorted(ranked, key=lambda each: each[0].startswith("gotch") != own[0])
        assert [(id, why) for id, why, _ in shown] == expected, text


@pytest.mark.parametrize(
    "pins",
    [
        *(f"jax=={version}" for version in ("0.3.0", "0.4.30", "0.6.2", "0.7.0", "0.11.1", "9.0")),
        "jax==0.6.2 equinox==0.12.2 diffrax==0.7.0 python==3.12",
        "jax==0.4.34 equinox==0.11.4 optax==0.2.5 python==3.13",
    ],
)
def test_the_page_gives_the_audits_answer(search_page, pins):
    target = read_targets(pins.split(), libraries_of(list(HISTORIES.values())))
    found = audit(list(HISTORIES.values()), target, Usage(), [])
    [shown] = search_page(pins)
    for answer, heading in ((Answer.AFFECTED, "Found"), (Answer.UNDECIDED, "Undecided")):
        expected = {entry.history.info.id for entry in found.answered(answer)}
        assert {id for id, _, group in shown if group.startswith(heading)} == expected


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("jax>=0.6", "Cannot tell"),
        ("jax=0.7", "Cannot tell"),
        ("jax==0.4.34; python_version < '3.10'\njax==0.7.2", "Cannot tell"),
        ("jax\nrequests==2.32.3", "Cannot tell"),
        ("# jax==0.4.34\nrequests==2.32.3", "Cannot tell"),
        ('[[package]]\nname = "jax"\nversion = "0.4.34"', "Cannot tell"),
        ("pip install jax==0.4.34", r"Found \d+ of"),
        ("jax==0.4.34; sys_platform == 'darwin'", r"Found \d+ of"),
    ],
)
def test_the_page_gives_no_false_all_clear(page, search_page, text, start):
    search_page(text)
    assert re.match(start, page.locator("#answer").text_content())
