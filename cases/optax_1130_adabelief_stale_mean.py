# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-11-12T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1130"
# tags = ["silent-wrong"]
# apis = ["optax.adabelief", "optax.scale_by_belief"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1130"
# reported = ["jax==0.4.35", "optax==0.2.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_adabelief]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_adabelief.known_failures]]
# when = "optax<0.2.4"
# raises = "AssertionError"
# match = 'the first step is -1\.0\d*, not -1\.11'
#
# [tool.jaxbugs.scenarios.test_adam]
# role = "control"
# ///
"""`adabelief` measures each gradient against the running mean of the step before.

Its paper takes the mean that already includes the gradient. The first step at a learning rate of 1
should then be `1 / b1`, and it is 1, as for Adam. Every later step is off too.
"""

import jax.numpy as jnp
import optax


def check_first_step(optimizer, expected):
    params = jnp.zeros(())
    step, _ = optimizer.update(jnp.float32(2), optimizer.init(params), params)
    assert abs(step - expected) < 1e-3, f"the first step is {step:.3f}, not {expected:.3f}"


def test_adabelief():
    # The mean is (1 - b1) g, so the gradient lies b1 g away from it.
    check_first_step(optax.adabelief(1.0, b1=0.9), -1 / 0.9)


def test_adam():
    check_first_step(optax.adam(1.0, b1=0.9), -1.0)


if __name__ == "__main__":
    test_adabelief()
