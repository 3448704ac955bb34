import tomllib

from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.case import Rule


@given(st.text(min_size=1))
def test_a_rule_prints_as_toml(pattern):
    printed = str(Rule(raises=("A",), match=pattern))
    assert tomllib.loads(f"rule = {printed}")["rule"] == {"raises": "A", "match": pattern}
