"""A `when` as ranges of versions: each operation is held against what the `when` itself says."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet

from harness.corpus.conditions import Coordinates, System, parse_when
from harness.expectations.rule_writing.version_ranges import Range, Region

PLACES = [
    Coordinates({"jax": jax, "lib": lib}, "3.11", backend, System(platform, "x86_64"))
    for jax, lib in itertools.product(["0.5", "1", "1.5", "2", "2.5", "3", "4"], ["1", "2", "3"])
    for backend, platform in itertools.product(["cpu", "gpu"], ["linux", "darwin"])
]
BOUNDS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["jax", "lib"]),
    st.sampled_from(["<", "<=", "==", "!=", ">=", ">"]),
    st.sampled_from("123"),
)
WORDS = st.sampled_from(["backend==gpu", "backend!=gpu", "platform==linux", "platform!=linux"])
WHENS = st.lists(BOUNDS | WORDS, min_size=1, max_size=3).map(" and ".join).map(parse_when)


def region(text):
    return Region.of(parse_when(text))


def held(condition):
    return {place for place in PLACES if condition.holds(place)}


@given(WHENS, WHENS)
def test_a_region_holds_where_its_when_does_and_two_meet_where_both_do(one, other):
    assert held(Region.of(one)) == held(one)
    assert held(Region.of(one) & Region.of(other)) == held(one) & held(other)


@given(BOUNDS, BOUNDS)
def test_a_joined_region_holds_just_where_either_did(one, other):
    both = region(one).joined(region(other))
    assert both is None or held(both) == held(region(one)) | held(region(other))


@pytest.mark.parametrize(
    ("one", "other", "joined"),
    [
        (">=1,<2", ">=2,<3", ">=1,<3"),
        ("<=2", ">1,<3", "<3"),
        ("==2", ">2", ">=2"),
        ("<2", ">2", None),
        ("<1", ">=2", None),
        ("<3,!=2", ">=2", None),
    ],
)
def test_ranges_join_only_where_they_meet(one, other, joined):
    both = Range.of(SpecifierSet(one)).joined(Range.of(SpecifierSet(other)))
    assert (both and str(both)) == joined


@pytest.mark.parametrize(
    "text",
    ["jax>2,<2", "jax>=2,<2", "jax==2 and jax!=2", "python<0", "backend==cpu and backend==gpu"],
)
def test_a_region_that_holds_nowhere_knows_it(text):
    assert region(text).is_empty


def test_outside_is_all_the_rest():
    exact = region("jax==2 and lib==1 and backend==gpu and platform==linux")
    assert set().union(*map(held, exact.outside())) == set(PLACES) - held(exact)
