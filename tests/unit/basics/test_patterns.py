import re
import time

from hypothesis import given
from hypothesis import strategies as st

from harness.basics.patterns import is_found
from harness.verdict.signatures import stable_pattern


def test_the_patterns_that_we_write_take_linear_time():
    assert stable_pattern("row 1 row 2 row 3 row 4 differs") == "row.*differs"
    started = time.process_time()
    assert not is_found("row.*row.*row.*row.*differs", "row 1 " * 30_000)
    assert time.process_time() - started < 0.5


@given(
    st.lists(
        st.sampled_from(["a", "b", ".*", r"\.", r"\\", r"\(", ".", " ", "b+", r"\d"]), max_size=6
    ),
    st.text("ab.\\( \n1", max_size=12),
)
def test_matching_agrees_with_pythons_own(parts, text):
    assert is_found("".join(parts), text) == bool(re.search("".join(parts), text))
