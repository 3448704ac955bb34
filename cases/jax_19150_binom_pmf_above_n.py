# /// script
# dependencies = ["jax[cpu]"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-02-06T23:17:32Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/19150"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.stats.binom.pmf", "jax.scipy.stats.binom.logpmf"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/77258cd6bdb0"
# reported = ["jax==0.4.23"]
#
# [tool.jaxbugs.scenarios.test_above_the_support]
# role = "bug"
# requires = "jax>=0.4.14"
#
# [[tool.jaxbugs.scenarios.test_above_the_support.known_failures]]
# when = "jax<0.4.24"
# raises = "AssertionError"
# match = 'of 4\.5 successes in 3 trials is 0\.0*[1-9]'
#
# [tool.jaxbugs.scenarios.test_below_the_support]
# role = "control"
# requires = "jax>=0.4.14"
# ///
"""`binom.pmf` is positive for a fractional count well above the number of trials.

The formula with gamma functions is applied outside the support. Three trials cannot have 4.5
successes, any more than -1.5, so the probability should be 0.
"""

import jax
import jax.scipy.stats


def check_impossible(count):
    got = float(jax.jit(jax.scipy.stats.binom.pmf)(count, 3, 0.75))
    assert got == 0, f"the probability of {count} successes in 3 trials is {got}, not 0"


def test_above_the_support():
    check_impossible(4.5)


def test_below_the_support():
    check_impossible(-1.5)


if __name__ == "__main__":
    test_above_the_support()
