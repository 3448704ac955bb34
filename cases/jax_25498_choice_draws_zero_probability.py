# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-17T17:40:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25498"
# tags = ["silent-wrong", "regression"]
# apis = ["jax.random.choice"]
# marks = ["argument p or 5", "number >= 100000"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.4.38"]
#
# [tool.jaxbugs.scenarios.test_many_entries]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_many_entries.known_failures]]
# when = "jax>=0.4.29"
# raises = "AssertionError"
# match = 'entries of probability zero were drawn.*times'
#
# [tool.jaxbugs.scenarios.test_few_entries]
# role = "control"
# ///
"""`random.choice` with replacement sometimes draws an entry whose probability is zero.

It searches a float32 cumulative sum that is not added up in order, so rounding can make the sum
rise across a zero. Such an entry should never be drawn. The report has millions of equal weights
and then zeros; zeros between uneven weights show it with fewer.
"""

import jax
import numpy as np


def check_draws(size):
    p = np.random.default_rng(0).random(size).astype(np.float32)
    p[::2] = 0
    p /= p.sum()
    draws = jax.random.choice(jax.random.PRNGKey(0), size, (500_000,), p=p)
    impossible = np.count_nonzero(p[np.asarray(draws)] == 0)
    assert impossible == 0, f"entries of probability zero were drawn {impossible} times"


def test_many_entries():
    check_draws(200_000)


def test_few_entries():
    check_draws(4)


if __name__ == "__main__":
    test_many_entries()
