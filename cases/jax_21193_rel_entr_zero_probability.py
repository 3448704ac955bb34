# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/21193"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.rel_entr"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/818e7d92a4b8"
# reported = ["jax==0.4.28"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_one_hot]
# role = "bug"
# requires = "jax>=0.4.15"
#
# [[tool.jaxbugs.scenarios.test_one_hot.known_failures]]
# when = "jax<0.4.29"
# raises = "AssertionError"
# match = 'the divergence is 1\.1931'
#
# [tool.jaxbugs.scenarios.test_smoothed]
# role = "control"
# requires = "jax>=0.4.15"
# ///
"""`rel_entr(0, q)` is q, so a KL divergence from a distribution with a zero is too large.

An outcome that never happens should add nothing.
"""

import math

import numpy as np
from jax.scipy.special import rel_entr


def check_divergence_from_uniform(p):
    got = float(rel_entr(np.float32(p), np.float32([0.5, 0.5])).sum())
    want = sum(each * math.log(each / 0.5) for each in p if each)
    assert abs(got - want) < 1e-5, f"the divergence is {got:.4f}, not {want:.4f}"


def test_one_hot():
    check_divergence_from_uniform([1, 0])


def test_smoothed():
    check_divergence_from_uniform([0.9, 0.1])


if __name__ == "__main__":
    test_one_hot()
