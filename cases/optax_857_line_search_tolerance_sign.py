# /// script
# dependencies = ["jax[cpu]", "numpy", "optax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-03-07T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/857"
# tags = ["silent-wrong"]
# apis = ["optax.scale_by_backtracking_linesearch"]
# marks = ["argument rtol"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/857"
# reported = ["jax==0.4.25", "optax==0.2.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_relative_tolerance]
# role = "bug"
# requires = "optax>=0.2.0"
#
# [[tool.jaxbugs.scenarios.test_relative_tolerance.known_failures]]
# when = "optax<0.2.1"
# raises = "AssertionError"
# match = 'the step is -0\.00\d+, not -0\.1'
#
# [tool.jaxbugs.scenarios.test_absolute_tolerance]
# role = "control"
# requires = "optax>=0.2.0"
# ///
"""`rtol` makes the backtracking line search stricter, where it should make it more lenient.

A step that lowers the loss is accepted at once with no tolerance. With `rtol=0.5` the search asks
that the loss be halved, and shrinks the step until it gives up.
"""

import jax.numpy as jnp
import optax


def loss(x):
    return 10 + x**2 / 2


def check_step(search):
    optimizer = optax.chain(optax.sgd(0.1), search)
    x = jnp.float32(1)
    step, _ = optimizer.update(x, optimizer.init(x), x, value=loss(x), grad=x, value_fn=loss)
    assert abs(step + 0.1) < 1e-5, f"the step is {step:.5f}, not -0.1"


def test_relative_tolerance():
    check_step(optax.scale_by_backtracking_linesearch(15, rtol=0.5))


def test_absolute_tolerance():
    check_step(optax.scale_by_backtracking_linesearch(15, atol=5.0))


if __name__ == "__main__":
    test_relative_tolerance()
