"""The page's search gives the answers of `jaxbugs search` and `jaxbugs audit`."""

import pytest

from harness.expectations.affected import Answer
from harness.workflows.audit.findings import audit
from harness.workflows.audit.targets import read_targets
from harness.workflows.audit.usage import Usage
from harness.workflows.search import rank

from support.chromium import launched
from support.snapshot import CLUES, EXAMPLES, HISTORIES, TRACEBACKS, as_a_user_has_it, snapshot_page

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture(scope="module")
def search_page(tmp_path_factory):
    """Types texts into the snapshot's page. For each, the cases in view with why and heading."""
    path = tmp_path_factory.mktemp("page") / "index.html"
    path.write_text(snapshot_page(), encoding="utf-8")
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
    with launched() as browser:
        page = browser.new_page()
        page.goto(path.as_uri())
        page.locator("#filters").wait_for()
        yield lambda *texts: page.evaluate(script, list(texts))


def test_the_page_ranks_alike(search_page):
    samples = {case: text for text, case in TRACEBACKS.items()}.values()
    pasted = [as_a_user_has_it(text, TRACEBACKS[text]) for text in samples]
    texts = [*EXAMPLES, "leak", "nan gradient", *samples, *pasted]
    for text, shown in zip(texts, search_page(*texts), strict=True):
        # A case with columns of its own has a table of its own, above or below the others.
        ranked = rank(CLUES, text)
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
    found = audit(list(HISTORIES.values()), read_targets(pins.split()), Usage(), [])
    [shown] = search_page(pins)
    for answer, heading in ((Answer.AFFECTED, "Found"), (Answer.UNDECIDED, "Undecided")):
        expected = {entry.history.info.id for entry in found.answered(answer)}
        assert {id for id, _, group in shown if group.startswith(heading)} == expected
