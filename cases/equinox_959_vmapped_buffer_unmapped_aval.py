# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-02-25T00:00:00Z"
# constraint-dependencies = ["equinox==0.11.11"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/959"
# tags = ["internal-exception", "regression", "control-flow"]
# apis = ["equinox.internal.while_loop", "diffrax.diffeqsolve"]
# marks = ["under vmap"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/645a77f03a88"
# reported = ["jax==0.5.1", "equinox==0.11.11"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_vmap]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_vmap.known_failures]]
# when = "jax>=0.5.1 and equinox<0.11.12"
# raises = "TypeError"
# match = 'no unmapping handler|unmapped_aval'
# via = '_vprim_abstract_eval'
#
# [tool.jaxbugs.scenarios.test_one_at_a_time]
# role = "control"
# ///
"""`vmap` of Equinox's `while_loop` with a buffer raises TypeError from JAX 0.5.1 on.

JAX changed the arguments of `unmapped_aval`. Diffrax saves its results in such a buffer. The loop
should list the first three multiples of each number.
"""

import equinox.internal as eqxi
import jax
import jax.numpy as jnp
import numpy as np

NUMBERS = np.float32([2, 5])


def multiples(x):
    def body(carry):
        step, saved = carry
        return step + 1, saved.at[step].set(step * x)

    start = (0, jnp.zeros(3))
    return eqxi.while_loop(lambda c: c[0] < 3, body, start, buffers=lambda c: c[1], kind="lax")[1]


def check_multiples(got):
    assert np.array_equal(got, np.outer(NUMBERS, [0, 1, 2])), f"the multiples are {got}"


def test_vmap():
    check_multiples(jax.vmap(multiples)(NUMBERS))


def test_one_at_a_time():
    check_multiples(jax.lax.map(multiples, NUMBERS))


if __name__ == "__main__":
    test_vmap()
