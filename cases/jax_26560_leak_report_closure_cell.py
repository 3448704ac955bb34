# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-02-24T17:22:52Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/26560"
# tags = ["internal-exception"]
# apis = ["jax.checking_leaks", "jax.check_tracer_leaks"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/b668de20ef78"
# reported = ["jax==0.5.0"]
#
# [tool.jaxbugs.scenarios.test_object_in_orphaned_cell]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_object_in_orphaned_cell.known_failures]]
# when = "jax<0.11.1"
# raises = "IndexError"
# match = 'list index out of range'
# via = '_why_alive'
#
# [tool.jaxbugs.scenarios.test_object_in_cell_of_live_closure]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_object_in_plain_variable]
# role = "workaround"
# ///
"""The leak checker crashes when the leaking object sits in a closure cell.

A jitted method stores its argument on `self`: a real leak, which should be reported as "Leaked
trace". If the object's variable is a cell that no live function owns, the code that explains the
leak raises IndexError instead.
"""

import jax


class Recorder:
    def record(self, value):
        self.last = value


def check_leak_is_reported(function):
    try:
        with jax.checking_leaks():
            jax.jit(function)(1.0)
    except Exception as error:
        if "Leaked trace" not in str(error):
            raise
    else:
        raise AssertionError("the deliberate leak was not reported")


def test_object_in_orphaned_cell():
    recorder = Recorder()
    peek = lambda: recorder.last  # noqa: E731 (this puts `recorder` in a cell)
    del peek
    check_leak_is_reported(recorder.record)


def test_object_in_cell_of_live_closure():
    recorder = Recorder()
    check_leak_is_reported(lambda value: recorder.record(value))


def test_object_in_plain_variable():
    recorder = Recorder()
    check_leak_is_reported(recorder.record)


if __name__ == "__main__":
    test_object_in_orphaned_cell()
