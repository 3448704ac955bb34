# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/e8038501d0ee"
# tags = ["regression", "donation"]
# apis = ["jax.experimental.checkify.checkify"]
# marks = ["uses donate_argnums or donate_argnames"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/e8038501d0ee"
# reported = ["jax==0.5.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_donated]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_donated.known_failures]]
# when = "jax>=0.4.29,<0.6.0"
# raises = "AssertionError"
# match = 'the array that was returned is deleted'
#
# [tool.jaxbugs.scenarios.test_not_donated]
# role = "control"
# ///
"""Under `checkify`, a jitted function that returns a donated argument returns a deleted array.

Tracing replaced the output with the input, whose buffer the call then gave away. The result should
be a live array, as it is without `checkify`.
"""

import jax
import jax.numpy as jnp
from jax.experimental import checkify


def check_frozen_weights(**donation):
    def step(frozen, count):
        checkify.check(jnp.all(frozen > 0), "a weight is not positive")
        return frozen, count + 1

    _, (frozen, _) = checkify.checkify(jax.jit(step, **donation))(jnp.ones(4), jnp.zeros(4))
    assert not frozen.is_deleted(), "the array that was returned is deleted"
    assert frozen.tolist() == [1, 1, 1, 1]


def test_donated():
    check_frozen_weights(donate_argnums=0)


def test_not_donated():
    check_frozen_weights()


if __name__ == "__main__":
    test_donated()
