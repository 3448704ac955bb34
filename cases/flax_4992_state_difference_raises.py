# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-30T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/4992"
# tags = ["internal-exception", "regression"]
# apis = ["flax.nnx.statelib.diff"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/4992"
# reported = ["jax==0.7.2", "flax==0.12.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_bias_taken_away]
# role = "bug"
# requires = "flax>=0.10.4 and jax<0.12.2"
#
# [[tool.jaxbugs.scenarios.test_bias_taken_away.known_failures]]
# when = "flax>=0.10.4,<0.12.1"
# raises = "AttributeError"
# match = 'has no attribute .items'
#
# [tool.jaxbugs.scenarios.test_nothing_taken_away]
# role = "control"
# requires = "flax>=0.10.4 and jax<0.12.2"
# ///
"""`nnx.statelib.diff` raises AttributeError unless the state to take away is empty.

It reads a flat state as a dict. Taking the bias away should leave the kernel.
`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

from flax import nnx
from flax.nnx import statelib

LAYER = {"kernel": 2.0, "bias": 1.0}


def test_bias_taken_away():
    assert list(statelib.diff(nnx.State(LAYER), nnx.State({"bias": 1.0}))) == ["kernel"]


def test_nothing_taken_away():
    assert sorted(statelib.diff(nnx.State(LAYER), nnx.State({}))) == ["bias", "kernel"]


if __name__ == "__main__":
    test_bias_taken_away()
