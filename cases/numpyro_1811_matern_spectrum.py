# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1811"
# tags = ["silent-wrong", "inference"]
# apis = [
#   "numpyro.contrib.hsgp.approximation.hsgp_matern",
#   "numpyro.contrib.hsgp.spectral_densities.spectral_density_matern",
# ]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1811"
# reported = ["jax==0.4.28", "numpyro==0.15.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_matern]
# role = "bug"
# requires = "numpyro>=0.15.0"
#
# [[tool.jaxbugs.scenarios.test_matern.known_failures]]
# when = "numpyro<0.15.1"
# raises = "AssertionError"
# match = 'the density at 1 is'
#
# [tool.jaxbugs.scenarios.test_squared_exponential]
# role = "control"
# requires = "numpyro>=0.15.0"
# ///
"""`hsgp_matern` approximates another Gaussian process than the Matern one.

Its spectral density has 4 pi to the power of w squared, where it should have w squared. For a
smoothness of 1/2 the kernel is exp(-|r|), whose spectral density is 2 / (1 + w**2).
"""

import math

import jax.numpy as jnp
from numpyro.contrib.hsgp import spectral_densities


def check_density(got, want):
    assert abs(got - want) < 1e-4, f"the density at 1 is {got:.4f}, not {want:.4f}"


def test_matern():
    got = spectral_densities.spectral_density_matern(1, 0.5, jnp.ones(1), 1.0, 1.0)
    check_density(got.item(), 1)


def test_squared_exponential():
    got = spectral_densities.spectral_density_squared_exponential(1, jnp.ones(1), 1.0, 1.0)
    check_density(got.item(), math.sqrt(2 * math.pi / math.e))


if __name__ == "__main__":
    test_matern()
