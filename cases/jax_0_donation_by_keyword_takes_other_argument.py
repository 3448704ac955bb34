# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-07T17:47:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/3f17626f4b07"
# tags = ["donation"]
# apis = ["jax.jit"]
# marks = ["argument donate_argnames"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/3f17626f4b07"
# reported = ["jax==0.4.26"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_keywords_not_alphabetical]
# role = "bug"
# requires = "jax>=0.4.14"
#
# [[tool.jaxbugs.scenarios.test_keywords_not_alphabetical.known_failures]]
# when = "jax<0.4.27"
# raises = "AssertionError"
# match = 'the batch was deleted'
#
# [tool.jaxbugs.scenarios.test_keywords_alphabetical]
# role = "control"
# requires = "jax>=0.4.14"
# ///
"""`jit` donates the wrong argument when keywords are not passed in alphabetical order.

The arguments were sorted by name, and the flags that say which to donate were not. Only the named
argument should be deleted.
"""

import jax
import jax.numpy as jnp


def check_update(call):
    update = jax.jit(lambda weights, batch: weights + batch, donate_argnames="weights")
    weights, batch = jnp.arange(3.0), jnp.ones(3)
    assert call(update, weights, batch).tolist() == [1, 2, 3]
    assert not batch.is_deleted(), "the batch was deleted, though only the weights were donated"


def test_keywords_not_alphabetical():
    check_update(lambda update, weights, batch: update(weights=weights, batch=batch))


def test_keywords_alphabetical():
    check_update(lambda update, weights, batch: update(batch=batch, weights=weights))


if __name__ == "__main__":
    test_keywords_not_alphabetical()
