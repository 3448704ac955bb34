# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-02T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/issues/1925"
# tags = ["internal-exception"]
# apis = ["flax.serialization.to_bytes", "flax.serialization.to_state_dict"]
# marks = ["uses FrozenDict or freeze"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google/flax/commit/d039717442fd"
# reported = ["jax==0.6.2", "flax==0.10.6"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_frozen_dict]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_frozen_dict.known_failures]]
# when = "flax<0.10.7"
# raises = "AssertionError"
# match = 'A state dict must only have string keys'
#
# [tool.jaxbugs.scenarios.test_plain_dict]
# role = "control"
# ///
"""A `FrozenDict` with integer keys cannot be saved, though a plain dict with them can."""

from flax import serialization
from flax.core import FrozenDict


def check_round_trip(target, saved):
    got = serialization.from_bytes(target, saved)
    assert got[7] == 1.5, f"the restored value is {got[7]}, not 1.5"


def test_frozen_dict():
    check_round_trip(FrozenDict({7: 0.0}), serialization.to_bytes(FrozenDict({7: 1.5})))


def test_plain_dict():
    check_round_trip({7: 0.0}, serialization.to_bytes({7: 1.5}))


if __name__ == "__main__":
    test_frozen_dict()
