# /// script
# dependencies = ["jax[cpu]", "diffrax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/425"
# tags = ["silent-wrong"]
# apis = ["diffrax.SaveAt", "diffrax.SubSaveAt"]
# marks = ["argument fn"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/e8b8e5c928cc"
# reported = ["jax==0.4.28", "diffrax==0.5.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_backwards]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_backwards.known_failures]]
# when = "diffrax<0.6.0"
# raises = "AssertionError"
# match = 'the saved function got the time.*, not'
#
# [tool.jaxbugs.scenarios.test_forwards]
# role = "control"
# ///
"""The function of a `SaveAt` gets negated times when the solve runs backwards.

Such a solve is done internally from -t0 to -t1. The vector field is given the real time, and the
saved function should be too.
"""

import diffrax


def check_saved_time(t0, t1):
    term = diffrax.ODETerm(lambda t, y, args: -y)
    saveat = diffrax.SaveAt(t1=True, fn=lambda t, y, args: t)
    solution = diffrax.diffeqsolve(term, diffrax.Euler(), t0, t1, t1 - t0, 1.0, saveat=saveat)
    assert solution.ys[0] == t1, f"the saved function got the time {solution.ys[0]}, not {t1}"


def test_backwards():
    check_saved_time(3.0, 2.0)


def test_forwards():
    check_saved_time(2.0, 3.0)


if __name__ == "__main__":
    test_backwards()
