# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-08-20T15:55:44Z"
# constraint-dependencies = ["flax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/issues/4858"
# tags = ["spurious-error", "regression"]
# apis = ["flax.nnx.replace_by_pure_dict", "flax.nnx.State.replace_by_pure_dict"]
# marks = ["uses setattr or Dict"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google/flax/commit/713745df16c7"
# reported = ["jax==0.7.0", "flax==0.11.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_digit_key]
# role = "bug"
# requires = "flax>=0.10.0 and jax<0.12.2"
#
# [[tool.jaxbugs.scenarios.test_digit_key.known_failures]]
# when = "flax>=0.10.1,<0.11.2"
# raises = "ValueError"
# match = 'key in pure_dict not available in state: \('
#
# [tool.jaxbugs.scenarios.test_word_key]
# role = "control"
# requires = "flax>=0.10.0 and jax<0.12.2"
# ///
"""An NNX state with a key like "0" cannot be loaded from its own pure dict.

`replace_by_pure_dict` turns each key that looks like a number into an int, and then does not find
it. A key that the state has should be used as it is.

`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import numpy as np
from flax import nnx


class Model(nnx.Module):
    def __init__(self, key, value):
        setattr(self, key, nnx.Param(value))


def check_load(key):
    state = nnx.state(Model(key, np.zeros(1)))
    saved = nnx.state(Model(key, np.ones(1))).to_pure_dict()
    state.replace_by_pure_dict(saved)
    got = state.to_pure_dict()[key][0]
    assert got == 1, f"the loaded value is {got}, not 1"


def test_digit_key():
    check_load("0")


def test_word_key():
    check_load("first")


if __name__ == "__main__":
    test_digit_key()
