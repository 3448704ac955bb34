# /// script
# dependencies = ["jax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/23867"
# tags = ["internal-exception"]
# apis = ["jax.checkpoint", "jax.remat"]
# marks = ["under checkify"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/11fdda958367"
# reported = ["jax==0.4.33"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_checkpointed]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_checkpointed.known_failures]]
# when = "jax<0.4.34"
# raises = "ValueError"
# match = 'Cannot abstractly evaluate a checkify\.check which was not'
#
# [tool.jaxbugs.scenarios.test_plain]
# role = "control"
# ///
"""`checkify` does not reach a check inside `jax.checkpoint`.

The check is left in the program, and raises as if `checkify` had not been used. It should come back
as an error value, as it does without rematerialisation.
"""

import jax
from jax.experimental import checkify


def reciprocal(x):
    checkify.check(x != 0, "no reciprocal of zero")
    return 1 / x


def check_errors(function):
    checked = jax.jit(checkify.checkify(function))
    error, value = checked(4.0)
    assert error.get() is None and value == 0.25
    assert "no reciprocal of zero" in checked(0.0)[0].get()


def test_checkpointed():
    check_errors(jax.checkpoint(reciprocal))


def test_plain():
    check_errors(reciprocal)


if __name__ == "__main__":
    test_checkpointed()
