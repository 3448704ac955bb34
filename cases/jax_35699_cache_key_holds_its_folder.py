# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/35699"
# tags = ["compilation-cache", "regression"]
# apis = ["jax.config.update"]
# marks = ["argument 1 == 'jax_compilation_cache_dir'"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/ad707df0f9e0"
# reported = ["jax==0.10.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_copied_folder]
# role = "bug"
# requires = "jax>=0.4.31"
#
# [[tool.jaxbugs.scenarios.test_copied_folder.known_failures]]
# when = "jax>=0.4.36,<0.11.0"
# raises = "AssertionError"
# match = 'one program has 2 entries'
#
# [tool.jaxbugs.scenarios.test_same_folder]
# role = "control"
# requires = "jax>=0.4.31"
# ///
"""A compilation cache that is copied to another folder is never hit.

The path of the GPU autotuner's subfolder was hashed into each key, on the CPU too. A cache that is
built in one place and mounted in another should serve the same programs.
"""

import shutil
import tempfile
from pathlib import Path

import jax
import numpy as np
from jax.experimental.compilation_cache import compilation_cache


def entries_after_compiling(folder):
    compilation_cache.reset_cache()
    jax.config.update("jax_compilation_cache_dir", str(folder))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)
    jax.jit(lambda x: x + 1)(np.float32(1)).block_until_ready()
    return len(list(folder.glob("*-cache")))


def check_second_use(name):
    with tempfile.TemporaryDirectory() as root:
        first, second = Path(root, "built"), Path(root, name)
        assert entries_after_compiling(first) == 1
        if second != first:
            shutil.copytree(first, second)
        count = entries_after_compiling(second)
    assert count == 1, f"one program has {count} entries, so it was compiled again"


def test_copied_folder():
    check_second_use("mounted")


def test_same_folder():
    check_second_use("built")


if __name__ == "__main__":
    test_copied_folder()
