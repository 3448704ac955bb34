# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16413"
# tags = ["internal-exception", "control-flow"]
# apis = ["jax.lax.cond"]
# marks = ["argument 5", "uses __call__ or Partial"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/14f32653a128"
# reported = ["jax==0.4.13"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_layer_is_the_second_operand]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_layer_is_the_second_operand.known_failures]]
# when = "jax<0.4.14"
# raises = "TypeError"
# match = 'is not a valid JAX type'
# via = 'conditionals\.py:_cond_with_per_branch_args'
#
# [tool.jaxbugs.scenarios.test_layer_is_the_only_operand]
# role = "control"
# ///
"""`cond` with two operands, of which the second can be called, calls it as if it were a branch.

Five arguments were taken for the old form `cond(pred, x, true_fun, y, false_fun)`. A model that is
a callable pytree should be an operand like any other.
"""

import jax
from jax.tree_util import Partial

LAYER = Partial(lambda weight, x: weight * x, 3.0)


def test_layer_is_the_second_operand():
    assert jax.lax.cond(True, lambda x, layer: layer(x), lambda x, layer: x, 2.0, LAYER) == 6


def test_layer_is_the_only_operand():
    assert jax.lax.cond(True, lambda layer: layer(2.0), lambda layer: 2.0, LAYER) == 6


if __name__ == "__main__":
    test_layer_is_the_second_operand()
