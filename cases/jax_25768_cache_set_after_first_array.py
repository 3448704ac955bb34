# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-02-24T17:22:52Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25768"
# tags = ["compilation-cache"]
# apis = ["jax.config.update"]
# marks = ["argument 1 == 'jax_compilation_cache_dir'"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/f87c94db75c3"
# reported = ["jax==0.4.38"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_array_made_first]
# role = "bug"
# requires = "jax>=0.4.26"
#
# [[tool.jaxbugs.scenarios.test_array_made_first.known_failures]]
# when = "jax<0.5.1"
# raises = "AssertionError"
# match = 'the folder of the cache is empty'
#
# [tool.jaxbugs.scenarios.test_folder_set_first]
# role = "control"
# requires = "jax>=0.4.26"
# ///
"""The compilation cache stays off if an array was made before its folder was set.

The first compilation found no folder, and that answer was kept. A constant in an imported module is
enough. Programs that are compiled after the setting should be stored.
"""

import tempfile
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np


def check_program_is_stored():
    with tempfile.TemporaryDirectory() as folder:
        jax.config.update("jax_compilation_cache_dir", folder)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)
        jax.jit(lambda x: x + 1)(np.float32(1)).block_until_ready()
        assert any(Path(folder).iterdir()), "the folder of the cache is empty"


def test_array_made_first():
    jnp.arange(3.0).sum()
    check_program_is_stored()


def test_folder_set_first():
    check_program_is_stored()


if __name__ == "__main__":
    test_array_made_first()
