import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.conditions import Coordinates, System, parse_when


def test_conditions_take_either_name_of_a_machine():
    mac = Coordinates({}, system=System("darwin", "aarch64"))
    assert parse_when("platform==macOS and machine==arm64").holds(mac)
    assert not parse_when("platform==linux").holds(mac)
    assert parse_when("machine!=AMD64").holds(mac)
    with pytest.raises(ValueError, match="did you mean 'x86_64'"):
        parse_when("machine==x86_46")


@given(st.text("jax<>=!~. 0149and,*"))
def test_a_condition_is_refused_or_survives_a_round_trip(text):
    with contextlib.suppress(ValueError):
        when = parse_when(text)
        assert parse_when(when.text) == when


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("jax>=0.4.36", True),
        ("jax==0.4.36", True),
        ("jax<0.4.36", False),
        ("jax<0.4.100 and jax>0.4.9", True),
        ("jax>=0.4,<0.4.36", False),
        ("Some_Lib==1.0", True),
        ("absent!=1", False),
        ("python==3.11", True),
        ("python>3.11", False),
        ("backend==GPU", False),
        ("backend != gpu and python<=3.11", True),
    ],
)
def test_when(when, expected):
    where = Coordinates({"jax": "0.4.36.dev20241201", "some-lib": "1.0+local"}, "3.11.7", "cpu")
    assert parse_when(when).holds(where) is expected
