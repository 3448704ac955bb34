# /// script
# dependencies = ["jax[cpu]", "equinox"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/741"
# tags = ["internal-exception", "gradient"]
# apis = ["equinox.filter_jacrev"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/d4f6a0e132a8"
# same_as = "equinox_801_filter_hessian_linear"
# reported = ["jax==0.4.28", "equinox==0.11.4"]
#
# [tool.jaxbugs.scenarios.test_dict_to_dict]
# role = "bug"
# requires = "equinox>=0.11.4"
#
# [[tool.jaxbugs.scenarios.test_dict_to_dict.known_failures]]
# when = "equinox<0.11.5"
# raises = "ValueError"
# match = 'Expected dict, got None'
# via = 'equinox/_filters.py:combine'
#
# [tool.jaxbugs.scenarios.test_array_to_array]
# role = "control"
# requires = "equinox>=0.11.4"
#
# [tool.jaxbugs.scenarios.test_jax_jacrev]
# role = "workaround"
# requires = "equinox>=0.11.4"
# ///
"""`filter_jacrev` raises ValueError for a function from a dict to a dict.

It tries to merge the nested Jacobian with a tree that has only the output's structure. It should
return the partial derivative of every output by every input, as `jax.jacrev` does.
"""

import equinox as eqx
import jax
import jax.numpy as jnp


def rectangle(sides):
    return {"area": sides["w"] * sides["h"], "perimeter": 2 * (sides["w"] + sides["h"])}


def check_nested_jacobian(jacrev):
    got = jacrev(rectangle)({"w": jnp.float32(3), "h": jnp.float32(5)})
    expected = {"area": {"w": 5, "h": 3}, "perimeter": {"w": 2, "h": 2}}
    assert got == expected, f"nested Jacobian is {got}, not {expected}"


def test_dict_to_dict():
    check_nested_jacobian(eqx.filter_jacrev)


def test_array_to_array():
    got = eqx.filter_jacrev(lambda w: w * w)(jnp.float32(3))
    assert got == 6, f"derivative of the square at 3 is {got}, not 6"


def test_jax_jacrev():
    check_nested_jacobian(jax.jacrev)


if __name__ == "__main__":
    test_dict_to_dict()
