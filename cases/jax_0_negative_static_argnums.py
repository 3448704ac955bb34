# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-30T00:25:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/d7a22d37207e"
# tags = ["silent-wrong"]
# apis = ["jax.jit"]
# marks = ["argument static_argnums < 0"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/d7a22d37207e"
# reported = ["jax==0.4.30"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_counted_from_the_end]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_counted_from_the_end.known_failures]]
# when = "jax<0.4.31"
# raises = ["AssertionError", "ValueError"]
# match = 'powers of two are \[2\.0, 2\.0, 2\.0\]|supplied 2 buffers but compiled program'
#
# [tool.jaxbugs.scenarios.test_counted_from_the_start]
# role = "control"
# ///
"""With a negative `static_argnums`, `jit` reuses the program compiled for another static value.

The fast path did not count from the end, so it left the argument out of its cache key. Each value
of a static argument should get a program of its own.
"""

import jax
import numpy as np


def check_powers(static_argnums):
    power = jax.jit(lambda x, exponent: x**exponent, static_argnums=static_argnums)
    got = [float(power(np.float32(2), exponent)) for exponent in (1, 2, 3)]
    assert got == [2, 4, 8], f"the powers of two are {got}, not [2, 4, 8]"


def test_counted_from_the_end():
    check_powers(static_argnums=-1)


def test_counted_from_the_start():
    check_powers(static_argnums=1)


if __name__ == "__main__":
    test_counted_from_the_end()
