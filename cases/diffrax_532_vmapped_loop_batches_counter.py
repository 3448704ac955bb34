# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-08T00:00:00Z"
# constraint-dependencies = ["equinox==0.11.9"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/532"
# tags = ["spurious-error", "regression", "control-flow"]
# apis = ["equinox.internal.while_loop", "diffrax.diffeqsolve"]
# marks = ["under vmap"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/09530f1c7340"
# reported = ["jax==0.4.36", "equinox==0.11.9"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_vmap]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_vmap.known_failures]]
# when = "jax>=0.4.36 and equinox<0.11.10"
# raises = "ValueError"
# match = 'Unexpected batch tracer'
#
# [tool.jaxbugs.scenarios.test_one_at_a_time]
# role = "control"
# ///
"""Under `vmap`, Equinox's `while_loop` batches a counter that no batched value touches.

JAX 0.4.36 began to call batching rules on unbatched operands too. Diffrax's Runge-Kutta solvers
check that their stage counter is unbatched, as this loop does. It should cube each number.
"""

import equinox.internal as eqxi
import jax
import numpy as np

NUMBERS = np.float32([2, 3])


def cube(x):
    def multiply(carry):
        step, product = carry
        return eqxi.nonbatchable(step) + 1, product * x

    return eqxi.while_loop(lambda carry: carry[0] < 3, multiply, (0, 1.0), kind="lax")[1]


def check_cubes(got):
    assert np.array_equal(got, NUMBERS**3), f"the cubes are {got}"


def test_vmap():
    check_cubes(jax.vmap(cube)(NUMBERS))


def test_one_at_a_time():
    check_cubes(jax.lax.map(cube, NUMBERS))


if __name__ == "__main__":
    test_vmap()
