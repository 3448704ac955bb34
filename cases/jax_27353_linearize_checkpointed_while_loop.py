# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/27353"
# tags = ["internal-exception", "remat", "control-flow"]
# apis = ["jax.lax.while_loop"]
# marks = ["under checkpoint", "uses linearize"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a092df90ba78"
# reported = ["jax==0.5.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_checkpointed]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_checkpointed.known_failures]]
# when = "jax<0.6.0"
# raises = "AssertionError"
# via = 'loops\.py:_while_lowering'
#
# [tool.jaxbugs.scenarios.test_plain]
# role = "control"
# ///
"""`linearize` fails on a checkpointed `while_loop` whose carried values feed each other.

The rule found which parts of the carry depend on the tangents, and then used the list that it had
started from. `checkpoint` should change no result.
"""

import jax


def fibonacci(first, second):
    def step(carry):
        count, a, b = carry
        return count + 1, b, a + b

    return jax.lax.while_loop(lambda carry: carry[0] < 4, step, (0, first, second))[2]


def check_slope(function):
    value, slope = jax.linearize(lambda second: function(1.0, second), 1.0)
    assert (value, slope(1.0)) == (8, 5)


def test_checkpointed():
    check_slope(jax.checkpoint(fibonacci))


def test_plain():
    check_slope(fibonacci)


if __name__ == "__main__":
    test_checkpointed()
