# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-11-13T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/4379"
# tags = ["internal-exception", "control-flow"]
# apis = ["flax.nnx.while_loop", "flax.nnx.fori_loop"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/4379"
# reported = ["jax==0.4.35", "flax==0.10.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_tied]
# role = "bug"
# requires = "flax>=0.10.1 and jax<0.12.2"
#
# [[tool.jaxbugs.scenarios.test_tied.known_failures]]
# when = "flax<0.10.2"
# raises = "AttributeError"
# match = 'NodeRef'
#
# [tool.jaxbugs.scenarios.test_separate]
# role = "control"
# requires = "flax>=0.10.1 and jax<0.12.2"
# ///
"""`nnx.while_loop` fails on a model that refers to one part twice, as with tied weights.

The shared part should be updated once a step.
`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import jax.numpy as jnp
from flax import nnx


class Part(nnx.Module):
    def __init__(self):
        self.count = nnx.Variable(jnp.int32(0))


class Model(nnx.Module):
    def __init__(self, encoder, decoder):
        self.encoder, self.decoder = encoder, decoder


def step(model):
    model.encoder.count.value += 1
    return model


def final_count(model):
    return nnx.while_loop(lambda model: model.encoder.count.value < 3, step, model).decoder.count


def test_tied():
    part = Part()
    assert final_count(Model(part, part)).value == 3


def test_separate():
    assert final_count(Model(Part(), Part())).value == 0


if __name__ == "__main__":
    test_tied()
