# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-02-05T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1500"
# tags = ["internal-exception"]
# apis = ["optax.contrib.momo", "optax.contrib.momo_adam"]
# marks = ["uses float or item"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1502"
# reported = ["jax==0.9.0", "optax==0.2.6"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_python_float]
# role = "bug"
# requires = "optax>=0.2.3"
#
# [[tool.jaxbugs.scenarios.test_python_float.known_failures]]
# when = "optax>=0.2.5,<0.2.7"
# raises = "AttributeError"
# match = 'float. object has no attribute .astype'
#
# [tool.jaxbugs.scenarios.test_array]
# role = "control"
# requires = "optax>=0.2.3"
# ///
"""`momo` raises `AttributeError` when the loss is given as a Python float.

It should take the same step as for that number in an array.
"""

import jax.numpy as jnp
import optax


def check_step(loss):
    optimizer = optax.contrib.momo(1.0)
    params = jnp.zeros(())
    step, _ = optimizer.update(jnp.float32(4), optimizer.init(params), params, value=loss)
    # Polyak's step: the loss over the gradient.
    assert abs(step + 0.5) < 1e-5, f"the step is {step}, not -0.5"


def test_python_float():
    check_step(float(jnp.float32(2)))


def test_array():
    check_step(jnp.float32(2))


if __name__ == "__main__":
    test_python_float()
