# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-05-20T14:51:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/37992"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.ldexp"]
# marks = ["under grad"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.10.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_at_zero]
# role = "bug"
# requires = "jax>=0.4.34"
# known_failures = [
#   { when = "jax<0.12.0", raises = "AssertionError", match = 'ldexp at zero is 1\.0' },
# ]
#
# [tool.jaxbugs.scenarios.test_away_from_zero]
# role = "control"
# requires = "jax>=0.4.34"
# ///
"""The gradient of `jnp.ldexp(m, 3)` at m = 0 is 1.

The function is 8 m, so the gradient should be 8 at zero as it is elsewhere. On the releases that
are skipped, `ldexp` had no useful gradient anywhere (jax#11467).
"""

import jax
import jax.numpy as jnp


def gradient(mantissa):
    return jax.jit(jax.grad(lambda m: jnp.ldexp(m, 3)))(mantissa)


def test_at_zero():
    got = gradient(0.0)
    assert abs(got - 8) < 1e-4, f"gradient of ldexp at zero is {got}, not 8"


def test_away_from_zero():
    got = gradient(1.5)
    assert abs(got - 8) < 1e-4, f"gradient of ldexp at 1.5 is {got}, not 8"


if __name__ == "__main__":
    test_at_zero()
