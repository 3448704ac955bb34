# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-17T17:40:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25724"
# tags = ["float0", "gradient"]
# apis = ["jax.custom_jvp"]
# marks = ["under vmap", "uses zero_from_primal or float0"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/ba9b2ca5f691"
# reported = ["jax==0.4.38"]
#
# [tool.jaxbugs.scenarios.test_vmap_of_custom_jvp]
# role = "bug"
# requires = "jax>=0.4.34"
# known_failures = [
#   { when = "jax<0.5.0", raises = "ValueError", match = 'Pure callbacks do not support JVP' },
# ]
#
# [tool.jaxbugs.scenarios.test_vmap_of_plain_function]
# role = "control"
# requires = "jax>=0.4.34"
#
# [tool.jaxbugs.scenarios.test_custom_jvp_without_vmap]
# role = "workaround"
# requires = "jax>=0.4.34"
# ///
"""Under vmap, the integer output of a `custom_jvp` function stays a JVP tracer.

An integer has no tangent, so it should be free to enter an operation without a derivative, such as
`pure_callback`. Instead that operation is asked for its JVP and raises ValueError.
"""

import jax
import jax.numpy as jnp
import numpy as np


def square_and_floor(x):
    return x * x, x.astype(jnp.int32)


with_rule = jax.custom_jvp(square_and_floor)


def rule(primals, tangents):
    (x,), (dx,) = primals, tangents
    square, floor = square_and_floor(x)
    no_tangent = jax.custom_derivatives.zero_from_primal(floor, symbolic_zeros=True)
    return (square, floor), (2 * x * dx, no_tangent)


with_rule.defjvp(rule, symbolic_zeros=True)


def check_jvp(function):
    def scaled_square(x):
        square, floor = function(x)
        return square * jax.pure_callback(np.asarray, jax.ShapeDtypeStruct((2,), jnp.int32), floor)

    x = np.float32([1.5, 2.5])
    _, got = jax.jvp(scaled_square, (x,), (np.ones_like(x),))
    np.testing.assert_allclose(got, 2 * x * np.floor(x), err_msg="wrong JVP past the callback")


def test_vmap_of_custom_jvp():
    check_jvp(jax.vmap(with_rule))


def test_vmap_of_plain_function():
    check_jvp(jax.vmap(square_and_floor))


def test_custom_jvp_without_vmap():
    check_jvp(with_rule)


if __name__ == "__main__":
    test_vmap_of_custom_jvp()
