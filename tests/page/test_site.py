"""The whole site as a real run makes it, one whose newest release cannot be built."""

import subprocess
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from harness.expectations.libraries import measured
from harness.expectations.libraries.measured import (
    Failure,
    JaxRelease,
    JaxReleases,
    Library,
    LibraryRelease,
    Run,
    State,
)
from harness.workflows.downstream import stored
from harness.workflows.upgrade.model import Break, Cause, Error, Origin, Upgrade

from support.chromium import copied_by, violations
from support.local_index import LocalIndex
from support.project import Project

pytestmark = pytest.mark.needs("chromium")

RELEASES = {"0.5.0": "2025-01-10", "0.6.0": "2025-04-10", "0.7.0": "2025-07-10"}
OLD_BUG = """
import os

import jax

MODE = os.environ.get("MODE")


def double(x):
    return x + x if jax.release >= (0, 6) or MODE == "safe" or x > 0 else 1


def check(function, x):
    assert function(x) == 2 * x, f"wrong double\\n ACTUAL: {function(x)}\\n DESIRED: {2 * x}"


def test_at_zero():
    check(double, 0)


def test_at_one():
    check(double, 1)


def test_by_hand():
    check(lambda x: 2 * x, 0)


def test_safe_mode():
    check(double, 0)


if __name__ == "__main__":
    test_at_zero()
"""
NEW_BUG = "import jax\ndef test_it():\n    assert jax.release < (0, 7), '<i>new</i>'\n"


def write_cases(project):
    def bug(when):
        return f'role = "bug"\nknown_failures = [{{ when = "{when}", raises = "AssertionError" }}]'

    def table(number):
        return f'issue = "https://github.com/o/jax/issues/{number}"\ntrigger = "ordinary"\n'

    scenarios = {
        "test_at_zero": bug("jax<0.6"),
        "test_at_one": 'role = "control"',
        "test_by_hand": 'role = "workaround"',
        "test_safe_mode": 'role = "workaround"\nenv = { MODE = "safe" }',
    }
    fix = 'upstream = "fixed"\nfix = "https://github.com/o/jax/commit/abcdef0123"'
    project.case("jax_1_old", scenarios, OLD_BUG, table=table(1) + fix)
    project.case("jax_2_new", {"test_it": bug("jax>=0.7")}, NEW_BUG, table=table(2))
    waiting = {"test_it": 'role = "bug"\nrequires = "backend==gpu"'}
    project.case("jax_3_gpu", waiting, NEW_BUG, table=table(3))


def write_what_is_known_of_libraries(project):
    folder = project.folder / "libraries"
    columns = [JaxRelease(*each) for each in RELEASES.items()]
    measured.write(folder / "measured/jax.json", JaxReleases("3.12", columns), 2)
    works, fails = Run("2025-08-01"), Run("2025-08-01", {"lib": "gone"})
    releases = [
        LibraryRelease(version, "2025-01-20", ("lib",), runs=dict(zip(RELEASES, runs, strict=True)))
        for version, runs in {"1.0": (works, works, fails), "2.0": (fails, fails, works)}.items()
    ]
    failures = {"gone": Failure(State.DOES_NOT_IMPORT, "AttributeError: no <b>tree_map</b>")}
    measured.write(folder / "measured/lib.json", Library("lib", "", releases, failures), 2)
    broken = Break(["test_lib.py::test_it"], Error("TypeError: <u>odd</u>"), cause=Cause.UNKNOWN)
    answer = Upgrade("lib", "0.6.0", "0.7.0", next(iter(Origin)), is_compared=True)
    answer.passed_before, answer.breaks = list(broken.tests), [broken]
    tested = stored.Tested("lib", "2.0", "2025-08-01", ("lib", "lost"), "", answer)
    stored.write_tested(folder / "downstream", tested)
    project.write("locks/yanked.json", '{"jax": {"0.6.0": "it eats arrays"}}')


@pytest.fixture(scope="module")
def site(tmp_path_factory, warm):
    with closing(LocalIndex()) as index:
        for version, date in RELEASES.items():
            index.publish_jax(version, date)
        index.publish_jax("0.8.0", "2025-10-10", requires=["a-package-that-is-not-there"])
        project = Project(tmp_path_factory.mktemp("site"), index, warm)
        write_cases(project)
        write_what_is_known_of_libraries(project)
        project.run("--jax", ",".join([*RELEASES, "0.8.0"]), "--backend", "cpu", code=3)
    return project.folder / "reports"


def test_a_release_that_failed_to_build_gets_no_figure_and_is_told_once(site, open_file):
    page = open_file(site / "index.html")
    expect(page.locator("#standing")).to_contain_text("Nothing is known of jax 0.8.0")
    expect(page.locator("#errors")).to_contain_text("a-package-that-is-not-there")
    expect(page.locator("#verdict li, #verdict .gap")).to_have_count(1)
    expect(page.locator("#opening h2")).to_have_text(
        ["Alive when last run 1", "Gone when last run 1", "Not yet observed"]
    )
    expect(page.locator("#shown")).to_have_text("2 known bugs")
    expect(page.locator("[data-bug=jax_3_gpu] .summary")).to_have_text("not yet observed")
    expect(page.locator("[data-bug=jax_1_old] .timeline")).to_have_accessible_name(
        "jax: 0.5.0 has the bug; 0.6.0 to 0.7.0 passes"
    )
    page.locator("#errors a").click()
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#errors a")).to_be_focused()


def test_a_bug_and_a_release_read_without_javascript(site, open_file):
    page = open_file(site / "index.html", java_script_enabled=False)
    page.locator("[data-bug=jax_1_old] .title a").click()
    assert page.url.endswith("/bugs/jax_1_old.html")
    expect(page.locator(".message")).to_contain_text("ACTUAL: 1\n DESIRED: 0")
    expect(page.locator(".facts")).to_contain_text("fixed upstream")
    expect(page.get_by_role("link", name="jax@abcdef0")).to_be_visible()
    expect(page.locator(".diff").first).to_have_text(
        "- check(double, 0)+ check(lambda x: 2 * x, 0)"
    )
    page.locator("#workaround").get_by_role("link", name="jax 0.6.0").click()
    expect(page.locator(".notice")).to_contain_text("it eats arrays")
    expect(page.locator("#fixed .bug")).to_have_attribute("data-bug", "jax_1_old")
    page.get_by_role("link", name="0.7.0 →").click()
    expect(page.locator("#broke .bug")).to_have_attribute("data-bug", "jax_2_new")
    expect(page.locator("#breaks li")).to_contain_text("lib 2.0 works.")
    expect(page.locator("#breaks code")).to_have_text("AttributeError: no <b>tree_map</b>")


def test_what_a_button_copies_runs_by_itself(site, open_file, tmp_path):
    (tmp_path / "jax.py").write_text("release = (0, 5, 0)")

    def run(button):
        (tmp_path / "copied.py").write_text(copied_by(button), encoding="utf-8")
        command = [sys.executable, "copied.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    page = open_file(site / "bugs/jax_1_old.html")
    page.get_by_text("The nearest code that works").click()
    ways = page.locator(".way button").all()
    assert [run(button).stdout for button in ways] == ["passed\n"] * 3
    assert "wrong double" in run(page.locator("#reproducer button")).stderr
    assert (tmp_path / "copied.py").read_text() == (site.parent / "cases/jax_1_old.py").read_text()
    page.get_by_text("Its row of the status table").click()
    expect(page.locator(".reproducer button")).to_have_count(4)
    ends = [run(button).returncode for button in page.locator(".reproducer button").all()]
    assert ends == [1, 0, 0, 1]


def test_from_my_version_to_another(site, open_file):
    page = open_file(site / "index.html", "#upgrade&from=0.5.0")
    groups = page.locator("#outlook .bug-group")
    expect(groups.locator("h2")).to_have_text(
        ["What you risk 1", "What you gain 1", "What else changes"]
    )
    expect(groups.first.locator(".bug")).to_have_attribute("data-bug", "jax_2_new")
    page.get_by_label("To", exact=True).select_option("0.6.0")
    page.reload()
    expect(groups.locator("h2")).to_have_text(["What you gain 1"])
    expect(page.locator("#outlook .notice")).to_have_text("jax 0.6.0 was yanked: it eats arrays.")


def test_the_table_of_libraries(site, open_file):
    page = open_file(site / "index.html", "#libraries")
    expect(page.locator("#bugs")).to_be_hidden()
    expect(page.locator("#stale")).to_be_hidden()
    page.locator(".pairing summary").first.click()
    expect(page.locator(".pairing code").first).to_have_text("AttributeError: no <b>tree_map</b>")
    failing, working = (each.bounding_box() for each in page.locator(".bar > :visible").all()[-2:])
    assert failing["width"] == pytest.approx(2 * working["width"], abs=2)
    page.get_by_label("The newest set").select_option("0.5.0")
    page.reload()
    assert copied_by(page.locator("#newest-set button")) == "jax==0.5.0\nlib==1.0  # seen\n"
    page.get_by_label("Search").fill("jax 0.5.0")
    expect(page.locator("#found .bug").first).to_have_attribute("data-bug", "jax_1_old")


def test_versions_that_cannot_work_together_are_told_and_stay_in_the_link(site, open_file):
    page = open_file(site / "index.html")
    warning = page.locator("#answer strong")
    for working in ("jax 0.6.0 lib 1.0", "jax 0.7.0 lib 2.0", "jax 0.7.1 lib 1.0", "jax 0.7.0"):
        page.get_by_label("Search").fill(working)
        expect(page.locator("#answer")).to_be_visible()
        expect(warning).to_have_count(0)
    page.get_by_label("Search").fill("jax==0.6.0\nlib==2.0")
    page.reload()
    expect(warning).to_have_text(
        "With jax 0.6.0 and the packages that pip picks, lib 2.0 does not import."
    )
    page.get_by_role("link", name="The releases that work with jax 0.6.0").click()
    expect(page.locator("#newest-set pre")).to_contain_text("lib==1.0")


def test_the_downstream_section(site, open_file):
    page = open_file(site / "index.html")
    page.get_by_role("link", name="Downstream tests").click()
    page.reload()
    section = page.locator("#downstream")
    expect(section.locator(".finding")).to_have_text("jax 0.7.0 breaks lib.")
    expect(section.locator(".notice")).to_have_text("No answer came for lost.")
    section.locator("summary").click()
    expect(section.get_by_text("<u>odd</u>").first).to_be_visible()


@pytest.mark.needs("axe-core")
@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_axe_finds_nothing_and_no_page_is_too_wide(site, open_file, width, scheme):
    viewport = {"width": width, "height": 800}
    page = open_file(site / "index.html", viewport=viewport, color_scheme=scheme)
    places = {
        "index.html#q=jax+0.5.0": "#found .bug",
        "index.html#upgrade&from=0.5.0": "#outlook .bug",
        "index.html#libraries": "#newest-set",
        "index.html#downstream": "#downstream",
        "index.html#case=jax_1_old": ".reproducer",
        "index.html#case=jax_1_old&column=0.5.0": "#cell h3",
        "bugs/jax_1_old.html": "h1",
        "releases/jax-0.7.0.html": "h1",
        "releases/jax.html": "h1",
    }
    assert violations(page) == []
    for place, shown in places.items():
        page.goto(f"{site.as_uri()}/{place}")
        page.locator(shown).first.wait_for()
        assert violations(page) == [], place
        assert page.evaluate("document.documentElement.scrollWidth") <= width, place
