# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.11"
#
# [tool.uv]
# exclude-newer = "2024-05-09T23:23:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/168f40ee3d36"
# tags = ["regression"]
# apis = ["jax.jit"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/168f40ee3d36"
# reported = ["jax==0.4.27", "python==3.10"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_types_of_jax]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_types_of_jax.known_failures]]
# when = "jax>=0.4.26,<0.4.28 and python<3.11"
# raises = "AssertionError"
# match = 'the message names no ArrayImpl'
#
# [tool.jaxbugs.scenarios.test_type_of_numpy]
# role = "control"
# ///
"""On Python 3.10 and older, the names of JAX's array and jitted-function types lie in freed memory.

Python's own messages quote those names, so they name another type or hold garbage.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_message(value, type_name):
    try:
        value.no_such_attribute  # noqa: B018
    except AttributeError as error:
        message = str(error)
    assert type_name in message, f"the message names no {type_name}: {message!a}"


def test_types_of_jax():
    check_message(jnp.ones(2), "ArrayImpl")
    check_message(jax.jit(lambda x: x), "PjitFunction")


def test_type_of_numpy():
    check_message(np.ones(2), "ndarray")


if __name__ == "__main__":
    test_types_of_jax()
