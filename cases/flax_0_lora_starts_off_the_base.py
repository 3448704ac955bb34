# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-28T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/commit/00ee6f11b182"
# tags = ["silent-wrong"]
# apis = ["flax.nnx.LoRA", "flax.nnx.LoRALinear"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/flax/commit/00ee6f11b182"
# reported = ["jax==0.5.0", "flax==0.10.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_as_initialised]
# role = "bug"
# requires = "flax>=0.8.5 and jax<0.12.2"
#
# [[tool.jaxbugs.scenarios.test_as_initialised.known_failures]]
# when = "flax<0.10.3"
# raises = "AssertionError"
# match = 'the new adapter moves the output by'
#
# [tool.jaxbugs.scenarios.test_second_matrix_zeroed]
# role = "control"
# requires = "flax>=0.8.5 and jax<0.12.2"
# ///
"""A new `nnx.LoRA` adapter changes the output of the layer that it wraps.

Both of its matrices start at random. One should start at zero, so that fine-tuning starts from the
trained model.
`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import jax.numpy as jnp
from flax import nnx


def check_unchanged(adapted, base):
    moved = abs(adapted(jnp.ones(4)) - base(jnp.ones(4))).max()
    assert moved == 0, f"the new adapter moves the output by {moved:.2f}"


def test_as_initialised():
    base = nnx.Linear(4, 4, rngs=nnx.Rngs(0))
    check_unchanged(nnx.LoRA(4, 2, 4, base_module=base, rngs=nnx.Rngs(1)), base)


def test_second_matrix_zeroed():
    base = nnx.Linear(4, 4, rngs=nnx.Rngs(0))
    adapted = nnx.LoRA(4, 2, 4, base_module=base, rngs=nnx.Rngs(1))
    adapted.lora_b.value = jnp.zeros((2, 4))
    check_unchanged(adapted, base)


if __name__ == "__main__":
    test_as_initialised()
