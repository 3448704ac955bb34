# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-12-18T18:39:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32542"
# tags = ["slowdown"]
# apis = ["jax.numpy.arange"]
# marks = ["under jit", "argument 2", "number > 10000"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/33602"
# reported = ["jax==0.7.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_from_one]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_from_one.known_failures]]
# when = "jax<0.8.2"
# raises = "AssertionError"
# match = 'the program has \d+ characters'
#
# [tool.jaxbugs.scenarios.test_from_zero]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_adding_the_start]
# role = "workaround"
# ///
"""Under `jit`, `jnp.arange(1, n)` is written into the program as a constant of n numbers.

XLA then folds what is computed from it, and compiling takes longer the larger n is. The program
should be as short as that for `jnp.arange(n)`. The test measures its text, and no time.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_short(powers):
    size = len(jax.jit(powers).lower(np.float32(0.5)).as_text())
    assert size < 10_000, f"the program has {size} characters, not about a thousand"


def test_from_one():
    check_short(jax.jit(lambda rate: jnp.exp(-rate * jnp.arange(1, 100_000))))


def test_from_zero():
    check_short(jax.jit(lambda rate: jnp.exp(-rate * jnp.arange(100_000))))


def test_adding_the_start():
    check_short(jax.jit(lambda rate: jnp.exp(-rate * (1 + jnp.arange(99_999)))))


if __name__ == "__main__":
    test_from_one()
