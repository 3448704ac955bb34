# /// script
# dependencies = ["jax[cuda12]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-01-20T22:27:05Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/34096"
# tags = ["internal-exception", "regression", "gpu"]
# apis = ["jax.numpy.argsort"]
# marks = ["under jit", "with 64-bit mode"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.8.2"]
#
# [tool.jaxbugs.scenarios.test_inverse_by_argsort]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_inverse_by_scatter]
# role = "control"
# ///
"""On a GPU, the argsort of an argsort is reported not to compile in 64-bit mode.

XLA turns the second sort into a scatter, and its verifier then finds s32 where s64 belongs. Sorting
and unsorting should give the array back. The report has jax 0.8.1 as good and 0.8.2 as bad.
"""

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def check_round_trip(invert):
    @jax.jit
    def sort_and_unsort(values):
        order = jnp.argsort(values)
        return values[order][invert(order)]

    values = np.arange(10, dtype=np.int64) * 7 % 10
    np.testing.assert_array_equal(sort_and_unsort(values), values, err_msg="not the same array")


def test_inverse_by_argsort():
    check_round_trip(jnp.argsort)


def test_inverse_by_scatter():
    check_round_trip(lambda order: jnp.zeros_like(order).at[order].set(jnp.arange(order.size)))


if __name__ == "__main__":
    test_inverse_by_argsort()
