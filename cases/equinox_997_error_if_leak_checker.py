# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/997"
# tags = ["tracer-leak", "regression"]
# apis = ["equinox.error_if"]
# marks = ["with the leak checker"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# same_as = "jax_28032_leak_checker_f_locals"
# reported = ["jax==0.5.3", "equinox==0.12.1"]
#
# [tool.jaxbugs.scenarios.test_array_predicate]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_array_predicate.known_failures]]
# when = "jax>=0.4.36 and jax<0.9.0 and python<3.13"
# raises = "IndexError"
# match = 'list index out of range'
# via = '_why_alive'
#
# [tool.jaxbugs.scenarios.test_python_predicate]
# role = "control"
# ///
"""`equinox.error_if` fails under the leak checker.

With a false predicate it should return its argument. It reads the local variables of the frames
above it, which makes JAX's leak checker raise IndexError (jax#28032). This depends on the Python
version: 3.13 is unaffected.
"""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np


def check_value_passes_through(predicate):
    x = jnp.asarray(np.float32([1, 2]))
    with jax.checking_leaks():
        got = eqx.error_if(x, predicate, "never raised")
    np.testing.assert_array_equal(got, [1, 2], err_msg="error_if changed its argument")


def test_array_predicate():
    check_value_passes_through(jnp.asarray(False))


def test_python_predicate():
    check_value_passes_through(False)


if __name__ == "__main__":
    test_array_predicate()
