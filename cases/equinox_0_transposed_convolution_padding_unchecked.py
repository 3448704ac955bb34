# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-14T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/commit/590c88ba7a83"
# tags = ["silent-wrong"]
# apis = ["equinox.nn.ConvTranspose", "equinox.nn.ConvTranspose2d", "equinox.nn.ConvTranspose3d"]
# marks = ["argument output_padding"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/590c88ba7a83"
# reported = ["jax==0.6.2", "equinox==0.13.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_second_axis]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_second_axis.known_failures]]
# when = "equinox<0.13.1"
# raises = "AssertionError"
# match = 'output_padding \(0, 2\) was accepted'
#
# [tool.jaxbugs.scenarios.test_first_axis]
# role = "control"
# ///
"""`ConvTranspose` accepts too large an `output_padding` on any axis but the first.

It compares the tuples as wholes. An `output_padding` that is not below the stride should be refused
on each axis.
"""

import equinox as eqx
import jax


def check_refused(padding):
    try:
        eqx.nn.ConvTranspose2d(1, 1, 3, stride=2, output_padding=padding, key=jax.random.PRNGKey(0))
    except ValueError as error:
        assert "output_padding < stride" in str(error), error
    else:
        raise AssertionError(f"output_padding {padding} was accepted with a stride of 2")


def test_second_axis():
    check_refused((0, 2))


def test_first_axis():
    check_refused((3, 0))


if __name__ == "__main__":
    test_second_axis()
