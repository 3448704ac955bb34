"""The page's search gives the answers of `jaxbugs search` and `jaxbugs audit`."""

import re

import pytest
from playwright.sync_api import expect

from harness.expectations.affected import Answer
from harness.workflows.audit.findings import audit, libraries_of
from harness.workflows.audit.targets import read_targets
from harness.workflows.audit.usage import Usage
from harness.workflows.search import rank

from support.chromium import copied_by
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

UV_LOCK = 'version = 1\n[[package]]\nname = "jax"\nversion = "0.4.34"'


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "index.html"
    path.write_text(snapshot_page(), encoding="utf-8")
    page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    page.goto(path.as_uri())
    page.locator("[aria-busy=false]").wait_for()
    return page


@pytest.fixture
def search_page(page):
    """Types texts into the snapshot's page. For each, the cases listed, with why and heading."""
    # All in one call, since drawing the page between them takes longer than searching.
    script = """(texts) => texts.map((text) => {
        const box = document.querySelector("[name=q]");
        box.value = text;
        box.dispatchEvent(new Event("input", { bubbles: true }));
        for (const more of document.querySelectorAll("#found button:not([hidden])")) more.click();
        return [...document.querySelectorAll("#found .bug")].map((item) => [
            item.dataset.bug,
            item.querySelector(".why").textContent,
            item.closest("section").firstChild.textContent,
        ]);
    })"""
    page.get_by_text("Clear", exact=True).click()
    return lambda *texts: page.evaluate(script, list(texts))


@pytest.mark.usefixtures("unmeasured")
def test_the_page_ranks_alike(search_page):
    samples = {case: text for text, case in TRACEBACKS.items()}.values()
    pasted = [as_a_user_has_it(text, TRACEBACKS[text]) for text in samples]
    texts = [*EXAMPLES, "leak", "nan gradient", *samples, *pasted, NEW_LEAK]
    texts += [without_its_error(text) for text in pasted[::10]]
    for text, shown in zip(texts, search_page(*texts), strict=True):
        expected = [(each.id, each.why) for each in rank(CLUES, text)]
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
        (f'{UV_LOCK}\n[[package]]\nname = "jax"\nversion = "0.7.2"', "Cannot tell"),
        (f'{UV_LOCK}\nsource = {{ git = "x" }}', "Cannot tell"),
        ('[[package]]\nname = "requests"\nversion = "2.32.3"', "No package with known bugs"),
        ("pip install jax==0.4.34", r"Found \d+ of"),
        ("jax==0.4.34; sys_platform == 'darwin'", r"Found \d+ of"),
    ],
)
def test_the_page_gives_no_false_all_clear(page, search_page, text, start):
    search_page(text)
    assert re.match(start, page.locator("#answer").text_content())


def test_a_lock_file_gets_the_answer_of_its_pins(page, search_page):
    locks = [
        UV_LOCK,
        "\ufeff" + UV_LOCK.replace("package", "packages").replace("\n", "\r\n"),
        '{"_meta": {}, "default": {"JAX": {"version": "==0.4.34"}}}',
        '[{"name": "jax", "version": "0.4.34"}]',
        "packages:\n- conda: https://example.invalid/noarch/jax-0.4.34-pyhd8ed1ab_0.conda",
        "package:\n- name: jax\n  version: 0.4.34\n  manager: conda",
    ]
    expected, *found = search_page("requests==2.0\njax==0.4.34", *locks)
    assert expected and found == [expected] * len(locks)
    search_page("")
    frozen = "secret-tool==1.0\njax==0.4.34\n".encode("utf-16")
    page.locator("#lock").set_input_files({"name": "r.txt", "mimeType": "", "buffer": frozen})
    expect(page.locator("#found h2").first).to_contain_text("Found with jax 0.4.34")
    assert "0.4.34" in page.url and "secret" not in page.url


def test_a_word_narrows_the_bugs_of_a_version_and_never_clears_it(page, search_page):
    [everything] = search_page("jax 0.4.26")
    lead = page.locator("#answer b").text_content()
    assert re.match(r"Found \d+ of", lead)
    [narrowed] = search_page("jax 0.4.26 jnp.linalg")
    assert 0 < len(narrowed) < len(everything)
    assert {id for id, *_ in narrowed} >= {c.id for c in CLUES if "jax.numpy.linalg" in c.text}
    expect(page.locator("#answer")).to_contain_text(f"{lead} Narrowed by “jnp.linalg”")
    assert search_page("jax 0.4.26 zzyzx") == [everything]
    expect(page.locator("#answer")).to_contain_text(f"{lead} No case has “zzyzx”")


def test_a_filter_does_not_change_the_answer(page, search_page):
    [before] = search_page("jax 0.12.2 ldexp")
    assert any("jax_37992" in id and group.startswith("Fixed for you") for id, _, group in before)
    page.get_by_label("Column", exact=True).select_option("0.6.2")
    assert search_page("jax 0.12.2 ldexp") == [before]
    page.get_by_label("Column", exact=True).select_option("latest")
    [by_column] = search_page("jax#37992")
    assert by_column[0][2].startswith("Not on latest")
    page.get_by_label("Project").select_option("flax")
    expect(page.locator("#no-match")).to_contain_text("The filters hide")


def test_a_link_has_the_bugs_of_a_traceback_and_not_its_text(page, search_page):
    text, case = next(iter(TRACEBACKS.items()))
    [found] = search_page(as_a_user_has_it(text, case))
    link = copied_by(page.locator("#share"))
    assert re.fullmatch(r"bugs&cases=[\w,]+", link.partition("#")[2]) and case in link
    # The text is still there after a visit to another view.
    page.get_by_role("link", name="Libraries", exact=True).click()
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value(as_a_user_has_it(text, case))
    page.reload()
    expect(page.locator("#found .bug").first).to_have_attribute("data-bug", found[0][0])
