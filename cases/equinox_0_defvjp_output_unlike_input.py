# /// script
# dependencies = ["jax[cpu]", "equinox", "numpy"]
# requires-python = "<3.12"
#
# [tool.uv]
# exclude-newer = "2023-07-07T00:00:00Z"
# constraint-dependencies = ["equinox==0.10.9"]
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/commit/e7cfc726071a"
# tags = ["internal-exception", "regression", "gradient", "custom-derivative"]
# apis = ["equinox.filter_custom_vjp"]
# marks = ["uses defvjp"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/e7cfc726071a"
# reported = ["jax==0.4.13", "equinox==0.10.9"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_pair_in_scalar_out]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_pair_in_scalar_out.known_failures]]
# when = "equinox>=0.10.7,<0.10.10"
# raises = "ValueError"
# match = 'Expected tuple'
# via = 'equinox/_ad.py:_fn_bwd'
#
# [tool.jaxbugs.scenarios.test_pair_in_pair_out]
# role = "control"
# ///
"""`filter_custom_vjp.defvjp` fails unless the function returns a tree like its argument.

The gradient of a product by its two factors should be the factors, swapped. Equinox 0.10.9 was
yanked for this.
"""

import equinox as eqx
import jax
import jax.numpy as jnp


def check_gradient(wrap, unwrap):
    @eqx.filter_custom_vjp
    def product(factors):
        return wrap(factors[0] * factors[1])

    def backward(_, cotangent, factors):
        return unwrap(cotangent) * factors[1], unwrap(cotangent) * factors[0]

    product.defvjp(lambda factors: (product(factors), None), backward)
    got = jax.grad(lambda factors: unwrap(product(factors)))((jnp.array(2.0), jnp.array(5.0)))
    assert got == (5, 2), f"the gradient is {got}, not (5, 2)"


def test_pair_in_scalar_out():
    check_gradient(wrap=lambda value: value, unwrap=lambda value: value)


def test_pair_in_pair_out():
    check_gradient(wrap=lambda value: (value, jnp.array(0.0)), unwrap=lambda pair: pair[0])


if __name__ == "__main__":
    test_pair_in_scalar_out()
