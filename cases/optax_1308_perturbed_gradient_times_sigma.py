# /// script
# dependencies = ["jax", "optax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-05-21T18:10:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1308"
# tags = ["silent-wrong", "gradient"]
# apis = ["optax.perturbations.make_perturbed_fun"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/commit/a01cb2def1e1"
# reported = ["jax==0.6.1", "optax==0.2.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_small_sigma]
# role = "bug"
# requires = "optax>=0.2.4"
#
# [[tool.jaxbugs.scenarios.test_small_sigma.known_failures]]
# when = "optax<0.2.5"
# raises = "AssertionError"
# match = 'the slope is too small:.*, where about.*is due'
#
# [tool.jaxbugs.scenarios.test_unit_sigma]
# role = "control"
# requires = "optax>=0.2.4"
# ///
"""The gradient of `make_perturbed_fun` is `sigma` times what it should be.

Smoothing the identity with noise leaves its slope at 1. The estimator lacks a division by `sigma`,
so with the default of 0.1 every gradient is ten times too small.
"""

import inspect

import jax
import jax.numpy as jnp
from optax import perturbations


def check_slope(sigma):
    smooth = perturbations.make_perturbed_fun(
        jnp.sum, num_samples=100, sigma=sigma, noise=perturbations.Normal()
    )
    key = jax.random.PRNGKey(0)
    key_is_first = next(iter(inspect.signature(smooth).parameters)) == "key"  # Releases differ.
    slope = jax.grad(lambda x: smooth(key, x) if key_is_first else smooth(x, key))(jnp.zeros(1))[0]
    # The standard deviation is 0.14.
    assert slope > 0.4, f"the slope is too small: {slope}, where about 1 is due"
    assert slope < 1.8, f"the slope is too large: {slope}, where about 1 is due"


def test_small_sigma():
    check_slope(0.1)


def test_unit_sigma():
    check_slope(1.0)


if __name__ == "__main__":
    test_small_sigma()
