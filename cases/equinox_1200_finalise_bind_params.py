# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-03-23T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/1200"
# tags = ["internal-exception", "regression", "export"]
# apis = ["equinox.internal.finalise_fn", "equinox.internal.finalise_jaxpr"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/d79fd7523c99"
# reported = ["jax==0.9.2", "equinox==0.13.6"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_finalised]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_finalised.known_failures]]
# when = "jax>=0.9.2 and equinox<0.13.7"
# raises = "ValueError"
# match = 'values to unpack'
# via = 'finalise_eval_jaxpr'
#
# [tool.jaxbugs.scenarios.test_jitted]
# role = "control"
# ///
"""`finalise_fn`, which readies a function for export, fails on any function from JAX 0.9.2 on.

JAX's `get_bind_params` began to return one value in place of two. The finalised function should
give what the plain one gives.
"""

import equinox.internal as eqxi
import jax
import jax.numpy as jnp


def check_square(transform):
    got = transform(lambda x: x * x)(jnp.array(3.0))
    assert got == 9, f"the square of 3 is {got}"


def test_finalised():
    check_square(eqxi.finalise_fn)


def test_jitted():
    check_square(jax.jit)


if __name__ == "__main__":
    test_finalised()
