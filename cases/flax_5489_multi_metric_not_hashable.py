# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-11T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/5489"
# tags = ["internal-exception"]
# apis = ["flax.nnx.MultiMetric"]
# marks = ["uses split"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/5489"
# reported = ["jax==0.10.1", "flax==0.12.7"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_multi_metric]
# role = "bug"
# requires = "flax>=0.9.0 and jax<0.12.2"
#
# [[tool.jaxbugs.scenarios.test_multi_metric.known_failures]]
# when = "flax>=0.12.5,<0.12.8"
# raises = "ValueError"
# match = 'hashable'
#
# [tool.jaxbugs.scenarios.test_single_metric]
# role = "control"
# requires = "flax>=0.9.0 and jax<0.12.2"
# ///
"""The graph of an `nnx.MultiMetric` cannot be a static argument of `jax.jit`.

It holds the names of its metrics in a list, which has no hash.
`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import jax
import jax.numpy as jnp
from flax import nnx


def record(graph, state, loss):
    metric = nnx.merge(graph, state)
    metric.update(loss=loss)
    return metric.compute()


def mean_loss(metric):
    return jax.jit(record, static_argnums=0)(*nnx.split(metric), jnp.array([1.0, 3.0]))


def test_multi_metric():
    assert mean_loss(nnx.MultiMetric(loss=nnx.metrics.Average("loss")))["loss"] == 2


def test_single_metric():
    assert mean_loss(nnx.metrics.Average("loss")) == 2


if __name__ == "__main__":
    test_multi_metric()
