# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40412"
# tags = ["crash", "regression", "processor"]
# apis = ["jax.numpy.sum", "jax.numpy.multiply"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.10.2"]
#
# [tool.jaxbugs.scenarios.test_rank_7]
# role = "bug"
# timeout = 60
# known_failures = [
#   { when = "jax>=0.10.2,<0.11.0 and backend==cpu and machine==x86_64", signal = "SIGSEGV" },
# ]
#
# [tool.jaxbugs.scenarios.test_rank_6]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_float64]
# role = "workaround"
# ///
"""A jitted multiply and sum of rank-7 float32 arrays kills the process with SIGSEGV.

It takes an axis of size one that is not the summed axis. The result should be NumPy's. Which
lengths of the summed axis crash varies between machines, so several are tried. The symptom depends
on the processor too: jax#39257, which has the same cause, hangs on some.
"""

import jax
import numpy as np


def check_sums_of_products(last_axes, dtype):
    for summed in (2, 3, 4):
        shape = (2, 1, 3, summed, *last_axes)
        a, b = np.random.default_rng(0).random((2, *shape)).astype(dtype)
        got = jax.jit(lambda a, b: (a * b).sum(axis=3))(a, b)
        np.testing.assert_allclose(got, (a * b).sum(axis=3), rtol=1e-5, err_msg="wrong sum")


def test_rank_7():
    check_sums_of_products((6, 8, 10), np.float32)


def test_rank_6():
    check_sums_of_products((6, 80), np.float32)


def test_float64():
    jax.config.update("jax_enable_x64", True)
    check_sums_of_products((6, 8, 10), np.float64)


if __name__ == "__main__":
    test_rank_7()
