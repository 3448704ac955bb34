"""What the probe counts as a scenario's memory, in a process of its own."""

import subprocess
import sys

from support.paths import REPOSITORY

PROGRAM = """
from harness.probe.memory import Growth
growth = Growth()
import jax, library
b"x" * 30_000_000
print(growth.so_far())
"""


def test_the_import_of_jax_is_set_apart_and_memory_that_was_freed_counts(tmp_path):
    for name, imports in (("numpy", ""), ("jax", "import numpy"), ("library", "import jax")):
        (tmp_path / f"{name}.py").write_text(f"{imports}\nheld = b'x' * 20_000_000")
    env = {"PYTHONPATH": f"{tmp_path}:{REPOSITORY}"}
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], env=env)
    assert 45e6 < int(printed) < 58e6
