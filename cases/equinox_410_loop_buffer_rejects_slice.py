# /// script
# dependencies = ["jax[cpu]", "equinox", "numpy"]
# requires-python = "<3.12"
#
# [tool.uv]
# exclude-newer = "2023-07-07T00:00:00Z"
# constraint-dependencies = ["equinox==0.10.8"]
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/410"
# tags = ["internal-exception", "regression", "control-flow"]
# apis = ["equinox.internal.while_loop"]
# marks = ["argument buffers"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/6987cc87f7df"
# reported = ["jax==0.4.13", "equinox==0.10.8"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_part_of_a_row]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_part_of_a_row.known_failures]]
# when = "equinox>=0.10.7,<0.10.9"
# raises = "TypeError"
# match = 'slice.* is not a valid JAX type'
# via = '_maybe_set'
#
# [tool.jaxbugs.scenarios.test_whole_row]
# role = "control"
# ///
"""A buffer of Equinox's `while_loop` takes no index but an integer.

The loop writes the step's number into the first two columns of each row. Equinox 0.10.8 was yanked
for this.
"""

import equinox.internal as eqxi
import jax.numpy as jnp
import numpy as np


def check_table(write):
    def body(carry):
        step, table = carry
        return step + 1, write(table, step)

    start = (0, jnp.zeros((3, 3)))
    _, got = eqxi.while_loop(
        lambda carry: carry[0] < 3, body, start, buffers=lambda carry: carry[1], kind="lax"
    )
    assert np.array_equal(got, np.outer([0, 1, 2], [1, 1, 0])), f"the table is {got}"


def test_part_of_a_row():
    check_table(lambda table, step: table.at[step, :2].set(step * jnp.ones(2)))


def test_whole_row():
    check_table(lambda table, step: table.at[step].set(step * jnp.array([1.0, 1.0, 0.0])))


if __name__ == "__main__":
    test_part_of_a_row()
