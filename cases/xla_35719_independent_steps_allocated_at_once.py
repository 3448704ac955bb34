# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-12-29T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/openxla/xla/issues/35719"
# tags = ["memory", "regression"]
# apis = ["jax.numpy.bincount"]
# marks = ["under jit"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.8.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_python_loop]
# role = "bug"
# requires = "backend==cpu and jax>=0.4.34"
#
# [[tool.jaxbugs.scenarios.test_python_loop.known_failures]]
# when = "jax>=0.5.1"
# raises = "AssertionError"
# match = 'needs scratch memory for [\d.]+ columns'
#
# [tool.jaxbugs.scenarios.test_lax_map]
# role = "control"
# requires = "backend==cpu and jax>=0.4.34"
# ///
"""On a CPU, the temporary arrays of all the steps of an unrolled loop are held at the same time.

XLA orders independent steps so that they can run side by side, and a program that fits in memory
without `jit` runs out of it. The steps should share their scratch memory.
"""

import jax
import jax.numpy as jnp
import numpy as np

COLUMNS = np.zeros((6, 50_000), np.int32)
PAIRS = [(i, j) for i in range(6) for j in range(6) if i != j]


def cross_table(columns, pair):
    return jnp.bincount(8 * columns[pair[0]] + columns[pair[1]], length=64)


def check_scratch(tables):
    scratch = tables.lower(COLUMNS).compile().memory_analysis().temp_size_in_bytes
    size = scratch / COLUMNS[0].nbytes
    assert size < 15, f"counting needs scratch memory for {size:.0f} columns, not a few"


def test_python_loop():
    check_scratch(jax.jit(lambda columns: [cross_table(columns, pair) for pair in PAIRS]))


def test_lax_map():
    check_scratch(
        jax.jit(
            lambda columns: jax.lax.map(lambda pair: cross_table(columns, pair), np.int32(PAIRS))
        )
    )


if __name__ == "__main__":
    test_python_loop()
