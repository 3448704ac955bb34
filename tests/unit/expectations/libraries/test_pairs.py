import pytest
from packaging.version import Version

from harness.expectations.libraries.pairs import Installed, broken_pairs, unmeasured
from harness.reports.answers.libraries import describe_pair, describe_uncertain_pair

from support.library_table import row, table_of


def installed(pins, **fields):
    pairs = (pin.split("==") for pin in pins.split())
    return Installed({name: Version(version) for name, version in pairs}, **fields)


def test_the_ways_out_are_the_nearest_that_can_be_taken(tmp_path):
    releases = [
        row("1.0", "+.+i.i"),
        row("2.0", "+...+i", yanked=True),
        row("3.0", "+...+i", requires_python=">=3.13"),
        row("4.0", "+...+i"),
        row("5.0", "+....+"),
    ]
    table = table_of(tmp_path, yanked=["0.3.0"], lib=releases)
    [pair] = broken_pairs(table, installed("jax==0.5.0 lib==1.0", python="3.12"))
    assert pair.is_certain and pair.ways_out == [{"lib": "4.0"}, {"jax": "0.2.0"}]
    first, _, basis = describe_pair(pair)
    assert first == "lib 1.0 does not import with jax 0.5.0; take lib 4.0, or jax 0.2.0."
    assert "inferred from jax 0.4.0 and 0.6.0" in basis
    assert broken_pairs(table, installed("jax==0.2.0 lib==1.0")) == []


def test_both_move_where_neither_alone_helps(tmp_path):
    table = table_of(tmp_path, lib=[row("1.0", "i....i"), row("2.0", "+.+i.i")])
    [pair] = broken_pairs(table, installed("jax==0.6.0 lib==1.0"))
    assert pair.ways_out == [{"lib": "2.0", "jax": "0.3.0"}]


@pytest.mark.parametrize(
    ("bar", "pins", "is_partial", "is_certain"),
    [
        ("+d...d", "helper==2.0", False, True),
        ("+d...d", "", True, True),
        ("+d...d", "helper==1.0", True, False),
        ("+d...d", "", False, False),
        ("+i...d", "helper==1.0", True, False),
        ("+x...x", "", True, True),
        ("x....x", "", True, False),
        ("w....w", "", True, False),
        ("-....-", "", True, True),
    ],
)
def test_a_failure_is_certain_only_if_the_project_has_its_cause(
    tmp_path, bar, pins, is_partial, is_certain
):
    table = table_of(tmp_path, lib=[row("1.0", bar)])
    [pair] = broken_pairs(table, installed(f"jax==0.3.0 lib==1.0 {pins}", is_partial=is_partial))
    assert pair.is_certain == is_certain
    assert is_certain or "yours were not tried" in describe_uncertain_pair(pair, "3.12")


def test_a_part_that_the_code_does_not_import_does_not_count(tmp_path):
    table = table_of(tmp_path, lib=[row("1.0", "+...++", "+...+i")])
    [pair] = broken_pairs(table, installed("jax==0.6.0 lib==1.0"))
    assert next(describe_pair(pair)).startswith("lib 1.0 (lib.new) does not import")
    assert broken_pairs(table, installed("jax==0.6.0 lib==1.0", unused_parts=["lib.new"])) == []


def test_the_librarys_own_bound_is_the_reason_given(tmp_path):
    table = table_of(tmp_path, lib=[row("1.0", "--+..+", requires={"jax": ">=0.3"})])
    [pair] = broken_pairs(table, installed("jax==0.1.0 lib==1.0"))
    assert list(describe_pair(pair))[1] == "  it requires jax>=0.3"


@pytest.mark.parametrize("pins", ["jax==0.6.0 lib==1.0", "jax==9 lib==1.0", "jax==0.1 lib==7"])
def test_what_was_not_measured_is_said_and_not_guessed(tmp_path, pins):
    table = table_of(tmp_path, lib=[row("1.0", "i.i...")])
    assert broken_pairs(table, installed(pins)) == []
    assert unmeasured(table, installed(pins)) == ["lib"]
