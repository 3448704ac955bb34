# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/28032"
# tags = ["internal-exception", "regression"]
# apis = ["jax.checking_leaks", "jax.check_tracer_leaks"]
# marks = ["uses f_locals or locals"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.5.3"]
#
# [tool.jaxbugs.scenarios.test_reading_locals]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_reading_locals.known_failures]]
# when = "jax>=0.4.36 and jax<0.11.1 and python<3.13"
# raises = "IndexError"
# match = 'list index out of range'
# via = '_why_alive'
#
# # The checker no longer crashes while it explains the supposed leak.
# [[tool.jaxbugs.scenarios.test_reading_locals.known_failures]]
# when = "jax>=0.11.1 and python<3.13"
# raises = "Exception"
# match = 'Leaked trace'
# via = 'check_stack_walk'
#
# [tool.jaxbugs.scenarios.test_reading_globals]
# role = "control"
# ///
"""Reading `frame.f_locals` in a jitted function upsets the leak checker.

The function stores no tracer, so it should just return its value. Instead the checker raises
IndexError or reports a leak. This depends on the Python version: before 3.13, reading `f_locals`
leaves a copy of the variables on the frame. Python 3.13 is unaffected.
"""

import inspect

import jax


def check_stack_walk(attribute):
    def add_four(x):
        frame = inspect.currentframe()
        while frame is not None:
            getattr(frame, attribute)
            frame = frame.f_back
        return x + 4

    with jax.checking_leaks():
        got = jax.jit(add_four)(3)
    assert got == 7, f"3 + 4 after a stack walk is {got}, not 7"


def test_reading_locals():
    check_stack_walk("f_locals")


def test_reading_globals():
    check_stack_walk("f_globals")


if __name__ == "__main__":
    test_reading_locals()
