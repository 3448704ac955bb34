# /// script
# dependencies = ["jax[cpu]", "numpy", "optax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-03-06T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/828"
# tags = ["internal-exception"]
# apis = ["optax.MultiSteps"]
# marks = ["uses zero_nans or apply_if_finite"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/commit/6de95bf93ba5"
# reported = ["jax==0.4.25", "optax==0.1.9"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_zero_nans_inside]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_zero_nans_inside.known_failures]]
# when = "optax>=0.1.8,<0.2.0"
# raises = "TypeError"
# match = 'true_fun and false_fun output must have identical types'
#
# [tool.jaxbugs.scenarios.test_without_zero_nans]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_zero_nans_outside]
# role = "workaround"
# ///
"""`MultiSteps` raises `TypeError` around an optimiser with `zero_nans`.

It picks the next state by multiplying, which turns booleans into integers. Two gradients should
give one step along their mean.
"""

import jax.numpy as jnp
import optax


def check_step(optimizer):
    params = jnp.zeros(())
    state = optimizer.init(params)
    for gradient in (1, 3):
        step, state = optimizer.update(jnp.float32(gradient), state, params)
    assert step == -2, f"the step is {step}, not -2"


def test_zero_nans_inside():
    check_step(optax.MultiSteps(optax.chain(optax.zero_nans(), optax.sgd(1.0)), 2))


def test_without_zero_nans():
    check_step(optax.MultiSteps(optax.chain(optax.sgd(1.0)), 2))


def test_zero_nans_outside():
    accumulating = optax.MultiSteps(optax.sgd(1.0), 2).gradient_transformation()
    check_step(optax.chain(optax.zero_nans(), accumulating))


if __name__ == "__main__":
    test_zero_nans_inside()
