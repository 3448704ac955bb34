# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "==3.11.*"
#
# [tool.uv]
# exclude-newer = "2025-07-25T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/1054"
# tags = ["internal-exception", "regression", "control-flow"]
# apis = ["equinox.internal.while_loop"]
# marks = ["argument buffers"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/6dccab8d4709"
# reported = ["jax==0.7.0", "equinox==0.13.0", "python==3.11"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_slice]
# role = "bug"
# requires = "equinox>=0.10.9"
#
# [[tool.jaxbugs.scenarios.test_slice.known_failures]]
# when = "jax>=0.7 and equinox<0.13.1 and python<3.12"
# raises = "TypeError"
# match = 'parameter i_static was not hashable'
#
# [tool.jaxbugs.scenarios.test_index_array]
# role = "control"
# requires = "equinox>=0.10.9"
# ///
"""Writing to a slice of a buffer in Equinox's `while_loop` raises TypeError from JAX 0.7 on.

JAX began to hash the parameters of primitives, and a slice has no hash before Python 3.12. The loop
should fill the last two columns of each row.
"""

import equinox.internal as eqxi
import jax.numpy as jnp
import numpy as np


def check_table(columns):
    def body(carry):
        step, table = carry
        return step + 1, table.at[step, columns].set(jnp.ones(2))

    start = (0, jnp.zeros((2, 3)))
    _, got = eqxi.while_loop(
        lambda carry: carry[0] < 2, body, start, buffers=lambda carry: carry[1], kind="lax"
    )
    assert np.array_equal(got, [[0, 1, 1], [0, 1, 1]]), f"the table is {got}"


def test_slice():
    check_table(slice(1, 3))


def test_index_array():
    check_table(jnp.array([1, 2]))


if __name__ == "__main__":
    test_slice()
