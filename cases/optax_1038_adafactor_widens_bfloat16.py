# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-23T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1038"
# tags = ["internal-exception"]
# apis = ["optax.adafactor"]
# marks = ["uses bfloat16", "uses MultiSteps"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/commit/25f870b712b6"
# reported = ["jax==0.4.31", "optax==0.2.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_bfloat16]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_bfloat16.known_failures]]
# when = "optax<0.2.4"
# raises = "TypeError"
# match = 'must have identical types'
#
# [tool.jaxbugs.scenarios.test_float32]
# role = "control"
# ///
"""`adafactor` cannot accumulate gradients of bfloat16 parameters with `MultiSteps`.

Its state and its updates are float32, so the two branches of the accumulation disagree on types.
Two gradients should give one step.
"""

import jax
import jax.numpy as jnp
import optax


def check_step(params):
    optimizer = optax.MultiSteps(optax.adafactor(0.1), 2)
    state, update = optimizer.init(params), jax.jit(optimizer.update)
    for _ in range(2):
        step, state = update(params, state, params)
    assert abs(step + 0.1).max() < 0.01, f"the step is {step}, not -0.1"


def test_bfloat16():
    check_step(jnp.ones(2, jnp.bfloat16))


def test_float32():
    check_step(jnp.ones(2, jnp.float32))


if __name__ == "__main__":
    test_bfloat16()
