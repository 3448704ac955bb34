# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/37391"
# tags = ["remat"]
# apis = ["jax.config.update"]
# marks = ["argument 1 == 'jax_compiler_enable_remat_pass'"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/ce0a773b0213"
# reported = ["jax==0.10.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_remat_pass_off]
# role = "bug"
# requires = "jax>=0.4.34"
# env = { XLA_FLAGS = "--xla_disable_hlo_passes=algsimp" }
#
# [[tool.jaxbugs.scenarios.test_remat_pass_off.known_failures]]
# when = "jax<0.11.1"
# raises = "AssertionError"
# match = 'was simplified to 100\.0'
#
# [tool.jaxbugs.scenarios.test_remat_pass_on]
# role = "control"
# requires = "jax>=0.4.34"
# env = { XLA_FLAGS = "--xla_disable_hlo_passes=algsimp" }
# ///
"""Turning off XLA's rematerialization pass turns the passes that XLA_FLAGS disables back on.

The option replaced the list of disabled passes, where it should add to it. Here the simplifier is
disabled, so `log(exp(x))` should stay in the program, and overflow at 100.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_disable_hlo_passes=algsimp"

import jax
import jax.numpy as jnp
import numpy as np


def check_simplifier_is_off():
    compiled = jax.jit(lambda x: jnp.log(jnp.exp(x))).lower(np.float32(100)).compile()
    got = compiled(np.float32(100))
    assert np.isinf(got), f"log(exp(100)) was simplified to {got}, and did not overflow"


def test_remat_pass_off():
    jax.config.update("jax_compiler_enable_remat_pass", False)
    check_simplifier_is_off()


def test_remat_pass_on():
    jax.config.update("jax_compiler_enable_remat_pass", True)
    check_simplifier_is_off()


if __name__ == "__main__":
    test_remat_pass_off()
