# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-17T17:40:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/24929"
# tags = ["slowdown", "einsum"]
# apis = ["jax.numpy.einsum"]
# marks = ["argument 9"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/25214"
# reported = ["jax==0.4.33"]
#
# [tool.jaxbugs.scenarios.test_eight_operands]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_eight_operands.known_failures]]
# when = "jax<0.5.0"
# raises = "AssertionError"
# match = 'tracing runs \d+ times as many Python functions'
#
# [tool.jaxbugs.scenarios.test_four_operands]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_automatic_path]
# role = "workaround"
# ///
"""Tracing an `einsum` takes exponential time in its number of operands, and hangs at about ten.

By default it tried every order of contraction, however small the arrays. It should cost about as
much as with a greedy search. The test counts Python function calls, and no time.
"""

import collections
import sys

import jax
import jax.numpy as jnp
import numpy as np


def python_calls(function):
    events = collections.Counter()
    sys.setprofile(lambda frame, event, argument: events.update([event]))
    try:
        function()
    finally:
        sys.setprofile(None)
    return events["call"]


def check_tracing(contract):
    def calls(**options):
        pair = np.ones((2, 2), np.float32)
        return python_calls(lambda: jax.eval_shape(lambda m: contract(m, **options), pair))

    greedy = calls(optimize="greedy")
    ratio = calls() / greedy
    assert ratio < 6, f"tracing runs {ratio:.0f} times as many Python functions as a greedy search"


def ring(m, **options):
    return jnp.einsum("ab,bc,cd,de,ef,fg,gh,ha->aceg", m, m, m, m, m, m, m, m, **options)


def test_eight_operands():
    check_tracing(ring)


def test_four_operands():
    check_tracing(lambda m, **options: jnp.einsum("ab,bc,cd,da->ac", m, m, m, m, **options))


def test_automatic_path():
    check_tracing(lambda m, optimize="auto": ring(m, optimize=optimize))


if __name__ == "__main__":
    test_eight_operands()
