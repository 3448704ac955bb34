from packaging.version import Version

from harness.expectations.libraries.working_sets import nearest_set, newest_set

from support.library_table import row, table_of

ALL = "+....+"


def versions(chosen):
    return {name: each and each.release.version for name, each in chosen.items()}


def test_the_newest_set_obeys_the_bounds_among_its_libraries(tmp_path):
    table = table_of(
        tmp_path,
        base=[row("1.0", ALL), row("2.0", ALL), row("3.0", "+.+i.i")],
        needy=[row("1.0", ALL), row("2.0", ALL, requires={"base": ">=3"})],
        picky=[row("1.0", "i..i++", requires={"base": "<2"})],
    )
    assert versions(newest_set(table, "0.1.0")) == {"base": "3.0", "needy": "2.0", "picky": None}
    assert versions(newest_set(table, "0.6.0")) == {"base": "1.0", "needy": "1.0", "picky": "1.0"}


def test_the_nearest_set_moves_least_but_takes_a_dependency_as_it_was_run(tmp_path):
    table = table_of(
        tmp_path,
        base=[row("1.0", ALL), row("2.0", ALL)],
        top=[row("1.0", "+.+i.i"), row("2.0", ALL, requires={"base": ""}), row("3.0", ALL)],
    )
    least = {"base": Version("1.0"), "top": Version("1.0")}
    assert versions(nearest_set(table, "0.1.0", least)) == {"base": "1.0", "top": "1.0"}
    assert versions(nearest_set(table, "0.6.0", least)) == {"base": "2.0", "top": "2.0"}
