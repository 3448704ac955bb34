# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-12-29T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/37465"
# tags = ["slowdown", "memory", "regression"]
# apis = ["jax.numpy.diff"]
# marks = ["under jit", "uses sum"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.11.0"]
#
# [tool.jaxbugs.scenarios.test_differences_of_neighbours]
# role = "bug"
# requires = "backend==cpu and jax>=0.4.34"
#
# [[tool.jaxbugs.scenarios.test_differences_of_neighbours.known_failures]]
# when = "jax>=0.10.2"
# raises = "AssertionError"
# match = 'needs scratch memory for [\d.]+ copies'
#
# [tool.jaxbugs.scenarios.test_differences_from_a_number]
# role = "control"
# requires = "backend==cpu and jax>=0.4.34"
#
# [tool.jaxbugs.scenarios.test_sums_kept_from_ynnpack]
# role = "workaround"
# requires = "backend==cpu and jax>=0.10.1"
# env = { XLA_FLAGS = "--xla_cpu_experimental_ynn_fusion_type=-reduce" }
# ///
"""On a CPU, a jitted sum over `jnp.diff` first copies both slices, which makes it slower.

XLA hands the sum to the YNNPACK library but leaves the slices out (xla#46351). One array of
differences should be the most that is stored. The test reads the compiled program's scratch memory,
and no time. The report also has slowdowns in other releases, which this does not show.
"""

import jax
import jax.numpy as jnp
import numpy as np

VOLUME = np.ones((100, 100, 100), np.float32)


def check_scratch(penalty):
    scratch = penalty.lower(VOLUME).compile().memory_analysis().temp_size_in_bytes
    copies = scratch / VOLUME.nbytes
    assert copies < 1.5, f"the sum needs scratch memory for {copies:.1f} copies, not at most one"


def test_differences_of_neighbours():
    check_scratch(jax.jit(lambda x: jnp.sum(jnp.diff(x, axis=0) ** 2)))


def test_differences_from_a_number():
    check_scratch(jax.jit(lambda x: jnp.sum((x - 1) ** 2)))


def test_sums_kept_from_ynnpack():
    test_differences_of_neighbours()


if __name__ == "__main__":
    test_differences_of_neighbours()
