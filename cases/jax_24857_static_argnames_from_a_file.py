# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-05T23:22:36Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/24857"
# tags = ["internal-exception", "regression"]
# apis = ["jax.jit"]
# marks = ["argument static_argnames", "uses loads or load"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/be3c8be186b8"
# reported = ["jax==0.4.35"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_name_from_json]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_name_from_json.known_failures]]
# when = "jax>=0.4.31,<0.4.36"
# raises = "RuntimeError"
# match = 'generator raised StopIteration'
#
# [tool.jaxbugs.scenarios.test_name_in_source]
# role = "control"
# ///
"""`jit` does not recognise a name in `static_argnames` that was read from a file.

Names were compared by identity, which holds only for strings that Python has interned, like those
in source code. Equal names should match.
"""

import json

import jax


def check_static(names):
    def repeat(x, times):
        return sum(x for _ in range(times))

    assert jax.jit(repeat, static_argnames=names)(2.0, times=3) == 6


def test_name_from_json():
    check_static(json.loads('["times"]'))


def test_name_in_source():
    check_static(["times"])


if __name__ == "__main__":
    test_name_from_json()
