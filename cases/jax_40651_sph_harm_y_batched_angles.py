# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
# constraint-dependencies = ["jax==0.11.1"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40651"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.sph_harm_y", "jax.scipy.special.sph_harm"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.11.1"]
#
# [tool.jaxbugs.scenarios.test_one_degree]
# role = "bug"
# requires = "jax>=0.5.0"
# known_failures = [
#   { raises = "AssertionError", match = 'wrong harmonics: \[.*\], not \[' },
# ]
#
# [tool.jaxbugs.scenarios.test_degree_for_each_angle]
# role = "control"
# requires = "jax>=0.5.0"
# ///
"""`sph_harm_y` uses the first polar angle for all points when given one degree and many angles.

The arguments should broadcast, as in SciPy. The harmonic of degree 1 and order 0 is a multiple of
cos(theta). The older `sph_harm` was reported for the same cause, in jax-ml/jax#20769.
"""

import jax.numpy as jnp
import jax.scipy.special
import numpy as np

THETA = np.array([0.3, 0.9, 2.4], np.float32)


def check_harmonic(copies):
    degree, order = jnp.ones(copies, int), jnp.zeros(copies, int)
    got = jax.scipy.special.sph_harm_y(degree, order, THETA, np.zeros_like(THETA), n_max=1)
    want = np.sqrt(3 / (4 * np.pi)) * np.cos(THETA)
    assert np.allclose(got, want, atol=1e-5), f"wrong harmonics: {got.real}, not {want}"


def test_one_degree():
    check_harmonic(1)


def test_degree_for_each_angle():
    check_harmonic(3)


if __name__ == "__main__":
    test_one_degree()
