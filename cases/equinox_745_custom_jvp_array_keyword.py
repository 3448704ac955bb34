# /// script
# dependencies = ["jax[cpu]", "equinox", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-07T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/745"
# tags = ["spurious-error", "gradient", "custom-derivative"]
# apis = ["equinox.filter_custom_jvp"]
# marks = ["uses def_jvp"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/763756132197"
# reported = ["jax==0.4.28", "equinox==0.11.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_array_keyword]
# role = "bug"
# requires = "equinox>=0.10.7"
#
# [[tool.jaxbugs.scenarios.test_array_keyword.known_failures]]
# when = "equinox<0.11.5"
# raises = "ValueError"
# match = 'Received keyword tangent'
#
# [tool.jaxbugs.scenarios.test_float_keyword]
# role = "control"
# requires = "equinox>=0.10.7"
# ///
"""`filter_custom_jvp` complains of a tangent for an array keyword that is not differentiated.

The keyword is a constant gain, so the slope should be that gain.
"""

import equinox as eqx
import jax
import jax.numpy as jnp


@eqx.filter_custom_jvp
def amplify(x, *, gain):
    return gain * x


@amplify.def_jvp
def amplify_jvp(primals, tangents, *, gain):
    return gain * primals[0], gain * tangents[0]


def check_slope(gain):
    got = jax.grad(lambda x: amplify(x, gain=gain))(jnp.array(1.0))
    assert got == 3, f"the slope is {got}, not 3"


def test_array_keyword():
    check_slope(jnp.array(3.0))


def test_float_keyword():
    check_slope(3.0)


if __name__ == "__main__":
    test_array_keyword()
