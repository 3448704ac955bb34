from hypothesis import given
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.workflows.shared.shards import parse_shard


@given(st.text("0123456789/- ²x", max_size=6))
def test_any_text_is_a_shard_or_one_sentence(text):
    try:
        shard = parse_shard(text)
    except InputError as error:
        assert "write one like 2/4" in str(error)
    else:
        assert [shard.index, shard.count] == [int(number) for number in text.split("/")]
