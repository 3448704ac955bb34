# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-19T18:23:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/30426"
# tags = ["silent-wrong"]
# apis = ["jax.nn.standardize"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/c13c96b65634"
# reported = ["jax==0.5.2"]
#
# [tool.jaxbugs.scenarios.test_nearly_constant]
# role = "bug"
# known_failures = [
#   { when = "jax<0.8.2", raises = "AssertionError", match = 'rows that are not finite:' },
# ]
#
# [tool.jaxbugs.scenarios.test_spread_out]
# role = "control"
# ///
"""`nn.standardize` gives NaN for rows that are nearly constant.

It computes the variance as mean(x^2) - mean(x)^2, which rounding can push below `-epsilon`. The
result should be finite. Which rows are hit depends on rounding, so many are tried.
"""

import jax
import numpy as np


def check_finite(spread):
    rng = np.random.default_rng(0)
    rows = rng.uniform(50, 100, (200, 1)) + spread * rng.uniform(-1, 1, (200, 7))
    got = np.asarray(jax.nn.standardize(np.float32(rows)))
    broken = (~np.isfinite(got)).any(axis=1).sum()
    assert broken == 0, f"rows that are not finite: {broken}"


def test_nearly_constant():
    check_finite(1e-4)


def test_spread_out():
    check_finite(10)


if __name__ == "__main__":
    test_nearly_constant()
