# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-10T01:16:26Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25329"
# tags = ["internal-exception", "regression"]
# apis = ["jax.jit"]
# marks = ["argument static_argnames == 'f'"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/95892fdac865"
# reported = ["jax==0.4.36"]
#
# [tool.jaxbugs.scenarios.test_by_keyword]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_by_keyword.known_failures]]
# when = "jax>=0.4.36,<0.4.37"
# raises = "TypeError"
# match = 'got multiple values for argument .f.'
#
# [tool.jaxbugs.scenarios.test_by_position]
# role = "control"
# ///
"""A jitted function cannot be given a keyword argument named `f`.

The name collided with a parameter of JAX's own wrappers. Any name should do.
"""

import jax


def apply_twice(x, f):
    return f(f(x))


def double(x):
    return 2 * x


def test_by_keyword():
    assert jax.jit(apply_twice, static_argnames="f")(3.0, f=double) == 12


def test_by_position():
    assert jax.jit(apply_twice, static_argnames="f")(3.0, double) == 12


if __name__ == "__main__":
    test_by_keyword()
