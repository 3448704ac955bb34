# /// script
# dependencies = ["jax", "flax"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
# constraint-dependencies = ["flax==0.12.9", "jax==0.11.1"]
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/5588"
# tags = ["silent-wrong"]
# apis = ["flax.nnx.metrics.Average", "flax.nnx.metrics.Accuracy", "flax.nnx.MultiMetric"]
# marks = ["uses mask"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.11.1", "flax==0.12.9"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_mask_of_rows]
# role = "bug"
# requires = "flax>=0.12.6 and jax<0.12.2"
# known_failures = [
#   { raises = "AssertionError", match = 'masked average is 6\.0, not 2' },
# ]
#
# [tool.jaxbugs.scenarios.test_mask_of_values]
# role = "control"
# requires = "flax>=0.12.6 and jax<0.12.2"
# ///
"""`nnx.metrics.Average` is too large when its mask has to be broadcast.

A mask with one entry for each row is allowed, but the sum of the kept values is divided by the
number of kept rows. It should be divided by the number of kept values.

`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import jax.numpy as jnp
from flax import nnx


def check_average(mask):
    metric = nnx.metrics.Average()
    metric.update(values=jnp.float32([[1, 2, 3], [70, 80, 90]]), mask=jnp.array(mask))
    got = float(metric.compute())
    assert abs(got - 2) < 1e-5, f"the masked average is {got}, not 2"


def test_mask_of_rows():
    check_average([[True], [False]])


def test_mask_of_values():
    check_average([[True] * 3, [False] * 3])


if __name__ == "__main__":
    test_mask_of_rows()
