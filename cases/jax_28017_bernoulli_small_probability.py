# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/28017"
# tags = ["silent-wrong"]
# apis = ["jax.random.bernoulli"]
# marks = ["dtype bfloat16 or float16"]
# trigger = "unusual"
# upstream = "known limit"
# reported = ["jax==0.5.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_bfloat16]
# role = "bug"
# known_failures = [{ raises = "AssertionError", match = 'too many successes' }]
#
# [tool.jaxbugs.scenarios.test_float32]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_high_mode]
# role = "workaround"
# requires = "jax>=0.6.1"
# ///
"""`random.bernoulli` succeeds too often when `p` is below the resolution of its dtype.

It tests `uniform < p`, and the uniform draw is exactly 0 once in 2 ** 7 in bfloat16, or once in
2 ** 23 in float32. The rate should be `p`. The report has float32; bfloat16 needs far fewer draws.
JAX documents the limit, though not for bfloat16, and added `mode="high"` for it (jax#28130).
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_rate(dtype, **options):
    p = jnp.array(0.001, dtype)
    hits = np.asarray(jax.random.bernoulli(jax.random.PRNGKey(2), p, (100000,), **options)).sum()
    # The standard deviation is 10.
    assert hits < 170, f"too many successes: {hits}, where about 100 are due"
    assert hits > 40, f"too few successes: {hits}, where about 100 are due"


def test_bfloat16():
    check_rate(jnp.bfloat16)


def test_float32():
    check_rate(jnp.float32)


def test_high_mode():
    check_rate(jnp.bfloat16, mode="high")


if __name__ == "__main__":
    test_bfloat16()
