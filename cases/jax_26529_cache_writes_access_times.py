# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-02-24T17:22:52Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/26529"
# tags = ["regression", "compilation-cache"]
# apis = ["jax.config.update"]
# marks = ["argument 1 == 'jax_compilation_cache_dir'"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/d5d43fc46e02"
# reported = ["jax==0.5.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_nothing_but_the_program_is_written]
# role = "bug"
# requires = "jax>=0.4.26"
#
# [[tool.jaxbugs.scenarios.test_nothing_but_the_program_is_written.known_failures]]
# when = "jax>=0.4.31,<0.5.1"
# raises = "AssertionError"
# match = 'one program left the files .*-atime'
#
# [tool.jaxbugs.scenarios.test_the_program_is_written]
# role = "control"
# requires = "jax>=0.4.26"
# ///
"""The compilation cache writes a file of access times for each entry even if its size has no limit.

Only eviction reads those files, and on network storage each write is slow. A cache that never
evicts should hold one file for each program.
"""

import tempfile
from pathlib import Path

import jax
import numpy as np


def files_after_one_compilation():
    with tempfile.TemporaryDirectory() as folder:
        jax.config.update("jax_compilation_cache_dir", folder)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)
        jax.jit(lambda x: x + 1)(np.float32(1)).block_until_ready()
        return sorted(path.name for path in Path(folder).iterdir() if path.is_file())


def test_nothing_but_the_program_is_written():
    names = files_after_one_compilation()
    assert len(names) == 1, f"one program left the files {names}"


def test_the_program_is_written():
    names = files_after_one_compilation()
    assert len([name for name in names if not name.endswith("atime")]) == 1, names


if __name__ == "__main__":
    test_nothing_but_the_program_is_written()
