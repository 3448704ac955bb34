# /// script
# dependencies = ["jax", "numpy", "absl-py"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-17T23:03:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/25252"
# tags = ["silent-wrong", "export"]
# apis = ["jax.export.symbolic_shape"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/4e17bea91a2d"
# reported = ["jax==0.4.37"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_fractional_exponent]
# role = "bug"
# requires = "jax>=0.4.30"
#
# [[tool.jaxbugs.scenarios.test_fractional_exponent.known_failures]]
# when = "jax<0.4.38"
# raises = "AssertionError"
# match = '4 \*\* 1\.5 is 4\.0'
#
# [tool.jaxbugs.scenarios.test_whole_exponent]
# role = "control"
# requires = "jax>=0.4.30"
# ///
"""In an exported function, a symbolic dimension to the power of 1.5 is the dimension itself.

The exponent was cut to an integer. The export should give what the function gives, or be refused.
"""

import jax
import numpy as np
from jax import export


def check_scaling(exponent):
    scale = jax.jit(lambda x: x * x.shape[0] ** exponent)
    try:
        exported = export.export(scale)(
            jax.ShapeDtypeStruct(export.symbolic_shape("n"), np.float32)
        )
    except ValueError as error:
        if "non-integer power" in str(error) and exponent % 1:
            return
        raise
    got = exported.call(np.ones(4, np.float32))[0]
    assert got == 4**exponent, f"4 ** {exponent} is {got}, not {4**exponent}"


def test_fractional_exponent():
    check_scaling(1.5)


def test_whole_exponent():
    check_scaling(2)


if __name__ == "__main__":
    test_fractional_exponent()
