# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-04-15T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/2171"
# tags = ["slowdown", "inference"]
# apis = ["numpyro.infer.MCMC", "numpyro.util.fori_collect"]
# marks = ["argument progress_bar or progbar == False"]
# trigger = "ordinary"
# upstream = "unreported"
# reported = ["jax==0.9.2", "numpyro==0.20.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_without_progress_bar]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_without_progress_bar.known_failures]]
# when = "numpyro>=0.13.0"
# raises = "AssertionError"
# match = '2 more runs compiled 2 times'
#
# [tool.jaxbugs.scenarios.test_with_progress_bar]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_whole_run_under_jit]
# role = "workaround"
# ///
"""Without a progress bar, numpyro compiles its sampling loop again for every run.

`fori_collect`, the loop of `MCMC.run`, jits a new function each time. A run with the same step and
the same shapes should reuse the compiled loop. The linked change, in numpyro 0.21.0, was meant to
mend this, but its tests count no compilations, and the count is the same after it.
"""

import logging

import jax
import jax.numpy as jnp
from numpyro.util import fori_collect


def step(x):
    return x + 1


def check_runs(run):
    messages = []
    handler = logging.Handler()
    handler.emit = lambda record: messages.append(record.getMessage())
    logging.getLogger("jax").addHandler(handler)
    counts = []
    with jax.log_compiles():
        for _ in range(4):
            assert run(jnp.float32(0))[-1] == 3
            counts.append(sum(message.startswith("Compiling ") for message in messages))
    assert counts[0] > 0, "no compilation was logged"
    assert counts[3] == counts[1], f"2 more runs compiled {counts[3] - counts[1]} times, not 0"


def test_without_progress_bar():
    check_runs(lambda start: fori_collect(0, 3, step, start, progbar=False))


def test_with_progress_bar():
    check_runs(lambda start: fori_collect(0, 3, step, start, progbar=True))


def test_whole_run_under_jit():
    check_runs(jax.jit(lambda start: fori_collect(0, 3, step, start, progbar=False)))


if __name__ == "__main__":
    test_without_progress_bar()
