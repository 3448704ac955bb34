"""The files around index.html, as text."""

import re
from dataclasses import replace
from functools import cache
from posixpath import dirname, join, normpath
from xml.etree import ElementTree

from harness.reports.page.catalog import Catalog, known_among
from harness.reports.page.headline import groups_of, headline_of
from harness.reports.page.site import render_site
from harness.reports.publish import tell_taken, write_reports
from harness.results.model import CaseInfo

from support.made_up_runs import result, run_of
from support.snapshot import RUN as SNAPSHOT

ATOM = "{http://www.w3.org/2005/Atom}"


def case(id, when="", **fields):
    rules = {"test_bug": [{"when": when, "raises": ["ValueError"], "match": r"bad \d+"}]}
    return CaseInfo(id, id, issue="https://example.invalid/1", known_failures=rules, **fields)


def on(version, *arguments, **fields):
    return result(*arguments, packages={"lib": version}, **fields)


@cache
def short_site():
    """As the default profile leaves it: the newest release alone, beside the kept evidence."""
    ids = ("jax_37992", "jax_24576", "diffrax_512", "gotch_75")
    results = [r for r in SNAPSHOT.results if r.case.startswith(ids) and r.column[0] in "lv"]
    return render_site(replace(SNAPSHOT, results=results))


def test_every_link_between_the_pages_leads_to_a_file():
    files = short_site()
    for name, text in files.items():
        for link in set(re.findall(r'(?:href|src)="([^"#:$]+)["#]', text)):
            assert normpath(join(dirname(name), link)) in files, (name, link)


def test_a_bug_that_a_short_run_does_not_show_has_its_values_from_the_snapshot():
    [page] = [text for name, text in short_site().items() if name.startswith("bugs/jax_24576")]
    assert "In an earlier run, on jax" in page and " DESIRED: array([1., 2." in page
    assert re.search(r"Run here: \S+\s+Kept: ", page)


def test_a_library_has_badges_for_its_bugs_and_for_its_jax():
    files = short_site()
    assert re.search(r"jaxbugs: (no known bug|\d+ undecided) in 0\.", files["badges/equinox.svg"])
    assert "works with jax" in files["badges/equinox-with-jax.svg"]
    assert "badges/optax.svg" not in files


def test_the_feed_is_xml_and_tells_of_one_thing_under_one_id():
    def entries(date):
        news = on("2.0", "failed", "regressed", case="a", detail="<b>\x1b[0m & more")
        files = render_site(run_of(news, cases=[case("a", "lib<2")], date=date))
        assert "ValueError: bad …" in files["bugs/a.html"]
        return ElementTree.fromstring(files["feed.xml"]).findall(f"{ATOM}entry")

    [one], [other] = entries("2026-12-25T09:00:00Z"), entries("2026-12-26T09:00:00Z")
    assert one.findtext(f"{ATOM}id") == other.findtext(f"{ATOM}id")
    assert one.findtext(f"{ATOM}title") == "Regressed on lib 2.0 (cpu): a"
    assert "<b>" in one.findtext(f"{ATOM}summary")
    assert "jax 0.12.0: 1 known bug first seen fixed" in short_site()["feed.xml"]


def test_a_headline_gives_no_all_clear_for_what_did_not_run():
    def headline(*statuses):
        results = [result(status, case=str(n)) for n, status in enumerate(statuses)]
        found = headline_of(Catalog(run_of(*results, cases=[case(r.case) for r in results])))
        return f"{found.figure} {found.headline}".strip()

    assert headline("error", "error") == "Nothing is known of jax 0.7.2 from this run"
    assert headline("passed", "error").endswith("but 1 of 2 is undecided")
    assert headline("reproduced", "error").startswith("At least 1 of 2 known bugs is alive")
    assert headline("passed", "passed").startswith("0 of 2 known bugs are alive")


def test_the_groups_add_up_to_the_one_count():
    catalog = Catalog(SNAPSHOT)
    assert sum(group.known or 0 for group in groups_of(catalog)) == known_among(catalog.bugs)


def test_a_release_that_fails_in_several_words_is_one_error():
    errors = [result("error", case=n, column="latest", detail=f"no wheel for {n}") for n in "abc"]
    page = render_site(run_of(result(), result("error", case="b", detail="no disk"), *errors))
    shown = re.findall(r"(\d) results?\s+on (\S+)</a>", page["index.html"])
    assert sorted(shown) == [("1", "0.7.2"), ("3", "latest")]


def test_earlier_pages_go_and_a_users_files_stay(tmp_path):
    def write(*ids, **options):
        run = run_of(*(on("1.0", "reproduced", case=id) for id in ids))
        return write_reports(replace(run, cases=[case(id, "lib<2") for id in ids]), out, **options)

    out = tmp_path / "out"
    assert write("old", "../../away") == [] and list(tmp_path.iterdir()) == [out]
    mine = [out / "bugs/new.html", out / "badges/coverage.svg"]
    for path in mine:
        path.write_text("mine")
    taken = write("new", "other")
    assert taken == mine[:1] and "bugs/new.html" in next(tell_taken(taken))
    assert sorted(path.name for path in (out / "bugs").iterdir()) == ["new.html", "other.html"]
    write("other", single_page=True)
    assert "bugs/other.html" not in (out / "index.html").read_text()
    assert {path: path.read_text() for path in out.glob("*/*")} == dict.fromkeys(mine, "mine")
