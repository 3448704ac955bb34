# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-11-12T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1042"
# tags = ["silent-wrong"]
# apis = ["optax.contrib.schedule_free", "optax.contrib.schedule_free_eval_params"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1042"
# reported = ["jax==0.4.35", "optax==0.2.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_scalar]
# role = "bug"
# requires = "optax>=0.2.3"
# known_failures = [
#   { when = "optax<0.2.4", raises = "AssertionError", match = 'has shape \(1,\), not \(\)' },
# ]
#
# [tool.jaxbugs.scenarios.test_vector]
# role = "control"
# requires = "optax>=0.2.3"
# ///
"""`schedule_free_eval_params` turns a scalar parameter into a vector of one element.

The parameters to evaluate with should have the shapes of those that are trained.
"""

import jax.numpy as jnp
import optax


def check_shape(params):
    optimizer = optax.contrib.schedule_free(optax.sgd(0.1), learning_rate=0.1)
    got = optax.contrib.schedule_free_eval_params(optimizer.init(params), params)
    assert got.shape == params.shape, f"the parameter has shape {got.shape}, not {params.shape}"


def test_scalar():
    check_shape(jnp.ones(()))


def test_vector():
    check_shape(jnp.ones(2))


if __name__ == "__main__":
    test_scalar()
