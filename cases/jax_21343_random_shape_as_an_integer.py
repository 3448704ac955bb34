# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-20T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/21343"
# tags = ["internal-exception"]
# apis = ["jax.random.normal"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/83dfed1c02b4"
# reported = ["jax==0.4.28"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_integer]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_integer.known_failures]]
# when = "jax<0.4.31"
# raises = "TypeError"
# match = 'iterable'
#
# [tool.jaxbugs.scenarios.test_tuple]
# role = "control"
# ///
"""`random.normal(key, 3)` raises a TypeError from deep inside JAX.

An integer does for a shape of one axis in `zeros` and in NumPy. Upstream mended the crash without
promising that it will here.
"""

import jax


def test_integer():
    assert jax.random.normal(jax.random.PRNGKey(0), 3).shape == (3,)


def test_tuple():
    assert jax.random.normal(jax.random.PRNGKey(0), (3,)).shape == (3,)


if __name__ == "__main__":
    test_integer()
