# /// script
# dependencies = ["jax[cpu]", "numpy", "optax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-09T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/974"
# tags = ["slowdown"]
# apis = ["optax.radam", "optax.scale_by_radam"]
# trigger = "unusual"
# upstream = "unreported"
# reported = ["jax==0.4.30", "optax==0.2.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_radam]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_radam.known_failures]]
# raises = "AssertionError"
# match = '3 more steps compiled [1-9]\d* times'
#
# [tool.jaxbugs.scenarios.test_adam]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_radam_under_jit]
# role = "workaround"
# ///
"""Outside `jit`, `radam` compiles anew at every step.

Once warm, a step should compile nothing. The linked change, in optax 0.2.3, removed one of two
compilations, which upstream saw as a memory leak. The other remains, and no report of it was found:
JAX compiles a power anew for each whole exponent, and `radam` raises `b2` to the step's number.
"""

import logging

import jax
import jax.numpy as jnp
import optax


def check_steps(optimizer, update):
    messages = []
    handler = logging.Handler()
    handler.emit = lambda record: messages.append(record.getMessage())
    logging.getLogger("jax").addHandler(handler)
    params = jnp.ones(3)
    state = optimizer.init(params)
    counts = []
    with jax.log_compiles():
        for _ in range(5):
            _, state = update(params, state, params)
            counts.append(sum(message.startswith("Compiling ") for message in messages))
    assert counts[0] > 0, "no compilation was logged"
    assert counts[4] == counts[1], f"3 more steps compiled {counts[4] - counts[1]} times, not 0"


def test_radam():
    optimizer = optax.radam(0.1)
    check_steps(optimizer, optimizer.update)


def test_adam():
    optimizer = optax.adam(0.1)
    check_steps(optimizer, optimizer.update)


def test_radam_under_jit():
    optimizer = optax.radam(0.1)
    check_steps(optimizer, jax.jit(optimizer.update))


if __name__ == "__main__":
    test_radam()
