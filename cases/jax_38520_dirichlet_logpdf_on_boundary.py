# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-17T23:42:41Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38520"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.stats.dirichlet.logpdf", "jax.scipy.stats.dirichlet.pdf"]
# marks = ["argument x or 1 == 0"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.10.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_diverging_density]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the log density on the edge is -inf, not inf' },
# ]
#
# [tool.jaxbugs.scenarios.test_vanishing_density]
# role = "control"
# ///
"""`dirichlet.logpdf` is -inf on the edge of the simplex, also where the density grows unbounded.

With concentrations below 1 the density diverges as a coordinate goes to zero, so its logarithm
should be +inf there, as that of `beta.logpdf` is. With concentrations above 1, -inf is right.
JAX's maintainers give edge cases of this kind a low priority (jax#38651).
"""

import jax.scipy.stats
import numpy as np


def check_edge(concentration, want):
    edge = np.array([0, 0.25, 0.75], np.float32)
    got = jax.scipy.stats.dirichlet.logpdf(edge, np.full(3, concentration, np.float32))
    assert got == want, f"the log density on the edge is {got}, not {want}"


def test_diverging_density():
    check_edge(0.5, np.inf)


def test_vanishing_density():
    check_edge(2.0, -np.inf)


if __name__ == "__main__":
    test_diverging_density()
