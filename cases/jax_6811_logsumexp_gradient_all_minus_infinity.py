# /// script
# dependencies = ["jax[cpu]"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/6811"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.nn.logsumexp", "jax.scipy.special.logsumexp"]
# marks = ["under grad", "number == -inf"]
# trigger = "unusual"
# upstream = "open"
#
# [tool.jaxbugs.scenarios.test_minus_infinity]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the slope of the total is nan' },
# ]
#
# [tool.jaxbugs.scenarios.test_very_negative]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_custom_vjp]
# role = "workaround"
# ///
"""The gradient of `logsumexp` is NaN when all of its inputs are -inf.

Dynamic programs in log space, such as the CTC loss, meet this at each unreachable state, and the
NaN spreads to the whole gradient. Here one state is reached with the log weight x, so the slope of
the total should be 1, as it is when the other state has a very small weight in place of none.
"""

import jax
import jax.numpy as jnp
from jax.scipy.special import logsumexp


def check_slope(log_zero):
    def total(x):
        unreachable = logsumexp(jnp.full(2, log_zero) + x)
        return logsumexp(jnp.stack([unreachable, x]))

    slope = jax.grad(total)(0.5)
    assert abs(slope - 1) < 1e-5, f"the slope of the total is {slope}"


def test_minus_infinity():
    check_slope(-jnp.inf)


def test_very_negative():
    check_slope(-1e30)


def test_custom_vjp():
    def forward(terms):
        result = logsumexp(terms)
        # A finite shift gives every term of an unreachable state the weight 0.
        return result, jnp.exp(terms - jnp.where(jnp.isneginf(result), 0.0, result))

    guarded = jax.custom_vjp(lambda terms: logsumexp(terms))
    guarded.defvjp(forward, lambda weights, cotangent: (cotangent * weights,))

    def total(x):
        return guarded(jnp.stack([guarded(jnp.full(2, -jnp.inf) + x), x]))

    slope = jax.grad(total)(0.5)
    assert abs(slope - 1) < 1e-5, f"the slope of the total is {slope}"


if __name__ == "__main__":
    test_minus_infinity()
