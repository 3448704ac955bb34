"""The status table, opened from disk in a real browser."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Locator, Page, expect

from harness.expectations.bug_history import history_of
from harness.expectations.defects import defects_among
from harness.reports.page.html import render_page
from harness.results.history import add_to_history
from harness.results.model import CaseInfo, ColumnInfo, LeftOut, Run
from harness.verdict.status import Status

from support.chromium import copied_by
from support.made_up_runs import generated_run, result, run_of
from support.snapshot import RUN as SNAPSHOT
from support.snapshot import snapshot_page

pytestmark = pytest.mark.needs("chromium")

Visit = Callable[..., Page]

COMMAND = "jaxbugs run lib_1_leak --jax 0.7.2"
RULE = {"raises": ["ValueError"], "match": r"(?s)^dtype \w+ is not valid"}
RUN = run_of(
    result(
        "reproduced",
        detail="ValueError: dtype float0 is not valid",
        output="File ode.py, line 7",
        expected=r"{ raises = 'ValueError', match = '(?s)^dtype \w+ is not valid' }",
        packages={"jax": "0.7.2"},
        attempts=5,
        failures=2,
        command=COMMAND,
    ),
    result(scenario="test_control"),
    result("passed", "fixed", column="latest", packages={"jax": "0.12.1"}),
    result("masked", case="other_2_nan", cached=True, date="2026-11-05T08:00:00Z"),
    result("skipped", backend="gpu", detail="no GPU"),
    result("failed", case="native_3_crash", column="v1", detail="SIGABRT in the output handler"),
    cases=[
        CaseInfo("lib_1_leak", "A leak", project="lib", known_failures={"test_bug": [{**RULE}]}),
        CaseInfo("other_2_nan", "A NaN", project="other", tags=["autodiff"]),
    ],
    columns=[ColumnInfo("latest", moving=True), ColumnInfo("v1", owner="native_3_crash")],
)


@pytest.fixture
def visit(open_file: Visit, tmp_path: Path) -> Visit:
    def open_page(run: Run = RUN, fragment: str = "#table", **options: Any) -> Page:
        path = tmp_path / "index.html"
        path.write_text(snapshot_page() if run is SNAPSHOT else render_page(run), encoding="utf-8")
        return open_file(path, fragment, **options)

    return open_page


def shown_cases(page: Page) -> list[str | None]:
    return [body.get_attribute("data-case") for body in page.locator("tbody:visible").all()]


def case_cells(page: Page, case: str = "lib_1_leak") -> Locator:
    return page.locator(f"[data-case={case}] .case td")


def test_the_table_reads_and_opens_without_javascript(visit: Visit) -> None:
    page = visit(java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("News: 1 fixed")
    expect(case_cells(page)).to_have_text(["reproduced", "passed news"])
    expect(case_cells(page, "other_2_nan")).to_have_text(["masked cached 11-05", "untested"])
    scenarios = page.locator("[data-case=lib_1_leak] .scenario")
    expect(scenarios.last).to_be_hidden()
    page.locator("[data-case=lib_1_leak] summary").click()
    expect(scenarios.last).to_be_visible()
    expect(scenarios).to_contain_text(["dtype float0 is not valid", "test_control"])


def test_an_idle_backend_takes_a_line_and_a_native_case_a_section(visit: Visit) -> None:
    page = visit()
    expect(page.locator(".idle")).to_have_text("gpu was skipped everywhere: no GPU")
    jax, native = page.locator("thead").all()
    expect(jax.locator("th + th")).to_have_text(["0.7.2", "latest jax 0.12.1"])
    expect(native.locator("th + th")).to_have_text(["v1"])


def test_a_cell_shows_its_evidence_and_has_an_address(visit: Visit) -> None:
    page = visit()
    case_cells(page).first.click()
    page.reload()
    panel = page.get_by_role("dialog")
    for text in (
        "float0",
        "ValueError: dtype … is not valid",
        "2 of 5 failed",
        "2026-12-25 09:00 UTC",
    ):
        expect(panel.get_by_text(text).first).to_be_visible()
    for fold, text in [("Traceback", "ode.py"), ("Packages", "jax==0.7.2")]:
        expect(panel.get_by_text(text)).to_be_hidden()
        panel.get_by_text(fold).click()
        expect(panel.get_by_text(text)).to_be_visible()
    assert "\\w" not in panel.inner_text()
    assert copied_by(panel.get_by_text("Copy command")) == COMMAND
    page.go_back()
    expect(panel).to_be_hidden()


def test_a_leak_is_summarized_and_its_dump_folded(visit: Visit) -> None:
    detail = "Exception: Leaked trace DynamicJaxprTrace. Leaked tracer(s):"
    output = (
        f"Traceback (most recent call last):\n{detail}\n\n"
        "Traced<float32[3]>with<DynamicJaxprTrace>\n"
        "<DynamicJaxprTracer 1401> is referred to by <list 1402>[0]\n"
        "<list 1402> is referred to by mylib.seen\n"
    )
    page = visit(run_of(result("reproduced", detail=detail, output=output)))
    case_cells(page).click()
    expect(page.locator("#cell .detail")).to_contain_text("held by mylib.seen[0]")
    expect(page.get_by_text("<list 1402>")).to_be_hidden()
    page.get_by_text("Traceback and output").click()
    expect(page.get_by_text("<list 1402>")).to_be_visible()


def test_news_says_what_moved_and_links_to_its_cell(visit: Visit, tmp_path: Path) -> None:
    before = result("reproduced", column="latest", packages={"jax": "0.12.0"})
    add_to_history(run_of(before, date="2026-12-24T09:00:00Z"), tmp_path / "history")
    page = visit(add_to_history(RUN, tmp_path / "history"))
    news = page.locator("#news")
    expect(news).to_contain_text("went from reproduced (2026-12-24 09:00 UTC) to passed")
    expect(news).to_contain_text("jax 0.12.0 → 0.12.1")
    expect(page.get_by_role("img", name="Earlier runs: reproduced")).to_be_visible()
    news.get_by_role("link", name="lib_1_leak on latest").click()
    expect(page.get_by_role("dialog")).to_contain_text("2026-12-24 reproduced")


def test_filters_live_in_the_address(visit: Visit) -> None:
    page = visit()
    for label, value, case in [
        ("Project", "lib", "lib_1_leak"),
        ("Tag", "autodiff", "other_2_nan"),
        ("Status", "failed", "native_3_crash"),
        ("News", "fixed", "lib_1_leak"),
    ]:
        page.get_by_label(label, exact=True).select_option(value)
        page.reload()
        expect(page.locator("tbody")).to_have_count(1)
        assert shown_cases(page) == [case]
        page.get_by_text("Clear").click()
        assert len(shown_cases(page)) == 3


def test_a_stale_address_says_so_and_shows_the_whole_table(visit: Visit) -> None:
    page = visit(fragment="#project=gone&case=gone&column=%")
    assert len(shown_cases(page)) == 3
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#stale")).to_contain_text('no project "gone" and no case "gone"')
    expect(visit(fragment="#case=lib_1_leak&column=0.1").locator("#stale")).to_contain_text("0.1")


def test_the_page_leads_with_what_is_alive_and_lists_it_by_release(visit: Visit) -> None:
    page = visit(SNAPSHOT, viewport={"width": 1280, "height": 900})
    bugs = [r for r in SNAPSHOT.results if (r.column, r.role) == ("latest", "bug")]
    reproduced = [r for r in bugs if r.status == "reproduced"]
    histories = {info.id: history_of(info) for info in SNAPSHOT.cases}
    alive = defects_among(histories[r.case] for r in reproduced)
    known = defects_among(history for history in histories.values() if history.bug_whens)
    expect(page.locator("#standing")).to_contain_text(
        f"{len(alive)} of {len(known)} known bugs are alive on jax {reproduced[0].packages['jax']}"
    )
    expect(page.locator("#shown")).to_have_text(f"{len(known)} known bugs")
    expect(page.locator("[data-column=latest]")).to_be_in_viewport(ratio=1)
    page.get_by_label("Column", exact=True).select_option("0.6.2")
    page.get_by_label("Project").select_option("equinox")
    page.reload()
    expect(page.locator(".group")).to_have_text(["Alive on 0.6.2", "Undecided"])
    seen = {r.case for r in SNAPSHOT.results if (r.column, r.status) == ("0.6.2", "reproduced")}
    *listed, undecided = shown_cases(page)
    assert set(listed) == {case for case in seen if case.startswith("equinox_")}
    assert undecided == "diffrax_512_breakpoint_leak"
    page.get_by_label("Project").press("/")
    expect(page.get_by_label("Search")).to_be_focused()


def test_a_version_gets_an_answer_and_not_an_empty_list(visit: Visit) -> None:
    page = visit(SNAPSHOT)
    page.get_by_label("Search").fill("0.4.30")
    expect(page.locator("#answer")).to_contain_text("the nearest are 0.4.13 and 0.4.34")
    page.get_by_label("Search").fill("equinox 0.12.2")
    assert "diffrax_512_breakpoint_leak" in shown_cases(page)
    page.get_by_label("Search").fill("absl-py==2.1.0\njax==0.6.2\noptax==0.2.5\n")
    assert "optax_1267_focal_loss_nan_gradient" in shown_cases(page)


def test_an_open_case_has_its_code_and_variables(visit: Visit) -> None:
    page = visit(SNAPSHOT, "#case=diffrax_512_breakpoint_leak")
    expect(page.locator(".diff ins").last).to_contain_text('BREAKPOINT_FRAMES"] = "0"')
    expect(page.locator(".reproducer pre").last).to_contain_text("diffrax.diffeqsolve(")
    workaround = page.locator(".scenario", has_text="test_generalized_step_jitted")
    assert "reproduced" not in workaround.locator("td").all_text_contents()[0]
    assert "fails" in workaround.locator("td").all_text_contents()[0]


def test_panels_share_one_back_step_and_keep_the_focus_in_view(visit: Visit) -> None:
    page = visit(SNAPSHOT, viewport={"width": 900, "height": 500})
    before = page.evaluate("history.length")
    for cell in case_cells(page, "diffrax_512_breakpoint_leak").all()[-3:]:
        page.keyboard.press("Escape")
        cell.click()
        expect(page.get_by_role("dialog")).to_be_visible()
    assert page.evaluate("history.length") == before + 1
    page.get_by_role("dialog").get_by_role("button", name="Copy file").focus()
    bottom = "document.activeElement.getBoundingClientRect().bottom"
    edge = page.evaluate("document.querySelector('#cell header').getBoundingClientRect().bottom")
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(bottom) > edge


def test_the_place_is_kept_and_the_focus_is_never_covered(visit: Visit) -> None:
    page = visit(generated_run(30, 14), viewport={"width": 900, "height": 600})
    scroller = page.locator(".scroller")
    place = "(box) => [box.scrollLeft, box.scrollTop, scrollY]"
    cell = page.locator(".case").nth(20).locator("td").nth(2)
    for close in (lambda: page.keyboard.press("Escape"), page.go_back):
        cell.click()
        expect(page.get_by_role("dialog")).to_be_visible()
        before = scroller.evaluate(place)
        close()
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect(cell).to_be_focused()
        page.wait_for_function(
            "(top) => !location.hash.includes('=') && scrollY === top", arg=before[2]
        )
        assert scroller.evaluate(place) == before and before[1] > 0

    is_on_top = """() => {
        const { left, top, height } = document.activeElement.getClientRects()[0];
        const found = document.elementFromPoint(left + 4, top + height / 2);
        return document.activeElement.contains(found);
    }"""
    for key in ["End", "Tab", "Tab", "Tab", "End", *["ArrowLeft"] * 8, *["ArrowUp"] * 10]:
        page.keyboard.press(key)
        assert page.evaluate(is_on_top), key

    page.keyboard.press("/")
    page.keyboard.type("a")
    expect(page.locator("tbody summary").first).to_be_in_viewport()
    assert scroller.evaluate(place)[1] == 0


def test_a_column_also_goes_by_its_release(visit: Visit) -> None:
    page = visit(fragment="#on=0.12.1")
    expect(page.get_by_label("Column", exact=True)).to_have_value("latest")
    expect(page.locator("#stale")).to_be_hidden()
    expect(visit(fragment="#case=lib_1_leak&column=0.12.1").locator("#cell")).to_be_visible()


def test_a_kept_cell_shows_what_was_kept(visit: Visit) -> None:
    run = replace(RUN, left_out=[LeftOut("other_2_nan", "latest", Status.REPRODUCED)])
    page = visit(run, "#on=latest")
    expect(page.locator("[data-case=other_2_nan] .why")).to_have_text("kept from an earlier run")
    case_cells(page, "other_2_nan").filter(has_text="reproduced kept").click()
    expect(page.get_by_role("dialog")).to_contain_text("This run left the cell out.")


def test_a_pasted_error_finds_the_case_with_that_signature(visit: Visit) -> None:
    page = visit()
    for query, cases in {
        "nan AUTODIFF": ["other_2_nan"],
        'Traceback:\n  File "mine.py"\nValueError: dtype key is not valid here': ["lib_1_leak"],
        "dtype int4 is not valid": ["lib_1_leak"],
        "my log: SIGABRT in the output handler (core dumped)": ["native_3_crash"],
        "KeyError: dtype key is not valid": [],
        "ValueError: something else (": [],
    }.items():
        page.get_by_label("Search").fill(query)
        assert shown_cases(page) == cases, query
    expect(page.locator("#no-match")).to_be_visible()


def test_the_keyboard_reaches_a_scenario_and_comes_back(visit: Visit) -> None:
    page = visit()
    page.keyboard.press("/")
    expect(page.get_by_label("Search")).to_be_focused()
    page.locator("#legend summary").focus()
    for key in ["Tab", "Enter", "ArrowRight", "ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("dialog").locator("h3 code")).to_have_text(["test_control"])
    page.keyboard.press("Escape")
    expect(page.locator(".scenario", has_text="test_control").locator("td").first).to_be_focused()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (900, "light"), (1440, "light")])
def test_headers_stay_in_view_and_the_page_keeps_its_width(
    visit: Visit, width: int, scheme: str
) -> None:
    page = visit(
        generated_run(45, 11), viewport={"width": width, "height": 700}, color_scheme=scheme
    )
    last = page.locator("tbody").last
    last.locator(".case td").last.scroll_into_view_if_needed()
    expect(page.locator("thead th").last).to_be_in_viewport()
    expect(last.locator("summary")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")


def test_text_stays_text(visit: Visit) -> None:
    text = '</script></td>"><em class="stray">&amp;'
    names = dict.fromkeys(("case", "scenario", "column", "detail", "output"), text)
    case = CaseInfo(text, text, text, text, "javascript:void(0)", [text])
    news = result("failed", "regressed", **names, command=text, packages={text: text})
    page = visit(run_of(news, cases=[case], warnings=[text], date=text))
    page.locator("#news a").click()
    expect(page.locator("#cell-title")).to_have_text(text)
    expect(page.locator(".case summary")).to_have_text(text)
    expect(page.locator(".stray, a:not([href^='#'])")).to_have_count(0)


def test_backticks_in_a_title_mark_code(visit: Visit) -> None:
    case = CaseInfo("a_1", "`<b>vmap</b>` drops a ` mark", "", "", "", [])
    page = visit(run_of(result("failed", "regressed", case="a_1"), cases=[case]))
    page.locator("#news a").click()
    for title in (page.locator("#cell-title"), page.locator(".case summary")):
        expect(title).to_have_text("<b>vmap</b> drops a ` mark")
        expect(title.locator("code")).to_have_text("<b>vmap</b>")


@pytest.mark.usefixtures("unmeasured")
def test_a_large_run_stays_small_and_keeps_its_news_whole(visit: Visit) -> None:
    run = generated_run(500, 24)
    failure = next(each for each in run.results if each.output)
    news = replace(result("failed", "changed", case="new", column="latest"), output=failure.output)
    page = visit(replace(run, results=[*run.results, news]), "")
    assert Path(page.url.removeprefix("file://")).stat().st_size < 10_000_000
    page.locator("#news a").click()
    assert page.locator("#cell details pre").first.text_content() == failure.output
    page.keyboard.press("Escape")
    page.locator("[name=q]").fill("ValueError: it has shape 417 here")
    expect(page.locator("#shown")).to_have_text("1 of 500 known bugs")
