# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/39501"
# tags = ["internal-exception", "regression"]
# apis = ["jax.experimental.checkify.checkify"]
# marks = ["under vmap", "uses while_loop"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.11.0"]
#
# [tool.jaxbugs.scenarios.test_batched]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_batched.known_failures]]
# when = "jax>=0.7.0 and jax<0.8.0"
# raises = "TypeError"
# match = 'int. object is not iterable'
# via = '_batch_jaxpr_inner'
#
# [[tool.jaxbugs.scenarios.test_batched.known_failures]]
# when = "jax>=0.8.0 and jax<0.11.1"
# raises = "ValueError"
# match = 'argument 2 is longer'
# via = 'eval_jaxpr'
#
# [tool.jaxbugs.scenarios.test_unbatched]
# role = "control"
# ///
"""`vmap` of a checkified `while_loop` fails inside JAX.

Checkify adds an operation without outputs to the loop's body, and batching that operation goes
wrong. Each element should be doubled until it reaches ten, with no error reported.
"""

import jax
import numpy as np
from jax.experimental import checkify


@checkify.checkify
def double_up_to_ten(start):
    def double(x):
        checkify.check(x > 0, "doubling would never end")
        return 2 * x

    return jax.lax.while_loop(lambda x: x < 10, double, start)


def test_batched():
    error, got = jax.jit(jax.vmap(double_up_to_ten))(np.float32([1, 3, 5]))
    error.throw()
    np.testing.assert_array_equal(got, [16, 12, 10], err_msg="wrong result of the batched loop")


def test_unbatched():
    error, got = jax.jit(double_up_to_ten)(np.float32(3))
    error.throw()
    assert got == 12, f"the loop ended at {got}, not 12"


if __name__ == "__main__":
    test_batched()
