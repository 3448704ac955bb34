"""The bounds that set the environments with a failure apart from the others."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version

from harness.corpus.conditions import Coordinates
from harness.expectations.rule_writing.bounds import BoundaryFinder

AXES = ["jax", "backend", "lib"]


def at(jax, lib="1", backend="cpu"):
    return Coordinates({"jax": jax, "lib": lib}, "3.11", backend)


def whens(inside, outside, **options):
    return [each.when.text for each in BoundaryFinder(AXES, **options).regions(inside, outside)]


@pytest.mark.parametrize(
    ("inside", "outside", "expected"),
    [
        ([at("1"), at("2")], [at("3")], ["jax<3"]),
        ([at("1"), at("3")], [at("2"), at("4")], ["jax<2", "jax>=3,<4"]),
        ([at("1", "1")], [at("2", "2")], ["jax<2"]),
        ([at("1", "1"), at("2", "1")], [at("1", "2"), at("2", "2")], ["lib<2"]),
        ([at("1", backend="gpu")], [at("1")], ["backend==gpu"]),
        ([at("1")], [], [""]),
        ([], [at("2"), at("3")], ["jax<2"]),
    ],
)
def test_the_likeliest_axis_that_tells_them_apart_is_named(inside, outside, expected):
    assert whens(inside, outside) == expected


def test_the_reported_release_stays_inside_until_it_is_run():
    reported = {"jax": Version("3")}
    assert whens([], [at("2"), at("4")], reported=reported) == ["jax>2,<4"]
    assert whens([], [at("3")], reported=reported) == ["jax<3"]


PLACES = st.builds(at, *map(st.sampled_from, ("1234", "123", ["cpu", "gpu"])))


@given(st.dictionaries(PLACES, st.booleans(), min_size=1, max_size=10))
def test_every_failure_is_inside_and_every_pass_outside(fails):
    inside, outside = ([p for p in fails if fails[p] is side] for side in (True, False))
    regions = BoundaryFinder(AXES).regions(inside, outside)
    assert {place: any(each.holds(place) for each in regions) for place in fails} == fails
