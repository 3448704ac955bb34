# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-12-22T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/1156"
# tags = ["internal-exception", "regression"]
# apis = ["equinox.error_if"]
# marks = ["uses EquinoxRuntimeError"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/69ef1764c7cd"
# reported = ["jax==0.8.2", "equinox==0.13.2", "python==3.12"]
#
# [tool.jaxbugs.scenarios.test_after_a_good_call]
# role = "bug"
# requires = "equinox>=0.11.5"
#
# [[tool.jaxbugs.scenarios.test_after_a_good_call.known_failures]]
# when = "jax>=0.7.2 and equinox<0.13.3"
# raises = "ValueError"
# match = 'the rate is negative'
#
# [tool.jaxbugs.scenarios.test_on_the_first_call]
# role = "control"
# requires = "equinox>=0.11.5"
# ///
"""`error_if` raises ValueError, not `EquinoxRuntimeError`, once the function has run without error.

Code that catches the documented exception then misses it.
"""

import equinox as eqx
import jax.numpy as jnp


def check_caught(rates):
    checked = eqx.filter_jit(lambda rate: eqx.error_if(rate, rate < 0, "the rate is negative"))
    refused = []
    for rate in rates:
        try:
            checked(jnp.array(rate))
        except eqx.EquinoxRuntimeError:
            refused.append(rate)
    assert refused == [-1], f"the refused rates are {refused}"


def test_after_a_good_call():
    check_caught([1.0, -1.0])


def test_on_the_first_call():
    check_caught([-1.0])


if __name__ == "__main__":
    test_after_a_good_call()
