# /// script
# dependencies = ["jax[cpu]", "flax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-03-14T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/3692"
# tags = ["spurious-error"]
# apis = ["flax.linen.Module"]
# marks = ["uses Enum"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/3692"
# reported = ["jax==0.4.25", "flax==0.8.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_enum_key]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_enum_key.known_failures]]
# when = "flax<0.8.2"
# raises = "ValueError"
# match = 'The target dict keys and state dict keys do not match'
#
# [tool.jaxbugs.scenarios.test_text_key]
# role = "control"
# ///
"""A Linen module cannot be initialised if a field is a dict whose keys are a `str` enum's.

Flax compares the keys as text on one side, and as they are on the other.
"""

import enum

import flax.linen as nn
import jax


class Part(str, enum.Enum):
    HEAD = "head"


class Scaled(nn.Module):
    factors: dict

    def __call__(self, x):
        return x * sum(self.factors.values())


def check(factors):
    got, _ = Scaled(factors).init_with_output(jax.random.PRNGKey(0), 2)
    assert got == 6, f"the output is {got}, not 6"


def test_enum_key():
    check({Part.HEAD: 3})


def test_text_key():
    check({Part.HEAD.value: 3})


if __name__ == "__main__":
    test_enum_key()
