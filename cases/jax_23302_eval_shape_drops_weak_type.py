# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/23302"
# tags = ["slowdown"]
# apis = ["jax.eval_shape"]
# marks = ["uses lower"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/dd6f0e2e2ed1"
# reported = ["jax==0.4.31"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_python_number_in_the_state]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_python_number_in_the_state.known_failures]]
# when = "jax<0.4.32"
# raises = "AssertionError"
# match = 'the step was traced 2 times'
#
# [tool.jaxbugs.scenarios.test_float32_in_the_state]
# role = "control"
# ///
"""A function lowered for the result of `eval_shape` is traced again for the real values.

`eval_shape` forgot that a value made from a Python number is weakly typed, so its result described
other arguments than the real ones. One trace should serve both.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_traced_once(rate):
    traces = []

    def initial_state():
        return jnp.ones(3), jnp.asarray(rate)

    @jax.jit
    def step(weights, rate):
        traces.append(None)
        return weights * (1 - rate)

    step.lower(*jax.eval_shape(initial_state))
    step(*initial_state())
    assert len(traces) == 1, f"the step was traced {len(traces)} times, not once"


def test_python_number_in_the_state():
    check_traced_once(0.1)


def test_float32_in_the_state():
    check_traced_once(np.float32(0.1))


if __name__ == "__main__":
    test_python_number_in_the_state()
