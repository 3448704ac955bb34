# /// script
# dependencies = ["jax", "numpy", "absl-py"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-05T23:22:36Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/24823"
# tags = ["internal-exception", "gradient", "export"]
# apis = ["jax.numpy.sort", "jax.lax.sort"]
# marks = ["under grad", "uses symbolic_shape or symbolic_args_specs"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/fb68c97a0d37"
# reported = ["jax==0.4.35"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_gradient]
# role = "bug"
# requires = "jax>=0.4.30"
#
# [[tool.jaxbugs.scenarios.test_gradient.known_failures]]
# when = "jax<0.4.36"
# raises = "InconclusiveDimensionOperation"
# match = '2147483647'
# via = 'lax\.py:_sort_jvp'
#
# [tool.jaxbugs.scenarios.test_value]
# role = "control"
# requires = "jax>=0.4.30"
# ///
"""The gradient of `sort` cannot be exported for an axis of symbolic length.

The rule chose the type of its indices by comparing that length with the largest int32, which cannot
be decided. The export should work for any length, as that of `sort` itself does.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import export


def call_exported(function):
    spec = jax.ShapeDtypeStruct(export.symbolic_shape("n"), np.float32)
    return export.export(jax.jit(function))(spec).call(np.float32([3, 1, 2])).tolist()


def smallest(x):
    return jnp.sort(x)[0]


def test_gradient():
    assert call_exported(jax.grad(smallest)) == [0, 1, 0]


def test_value():
    assert call_exported(smallest) == 1


if __name__ == "__main__":
    test_gradient()
