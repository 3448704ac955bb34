# /// script
# dependencies = ["jax[cuda13]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40142"
# tags = ["crash", "flaky", "gpu"]
# apis = ["jax.numpy.argsort"]
# marks = ["under jit", "uses static_argnums or static_argnames"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.11.1"]
#
# [tool.jaxbugs.scenarios.test_compiled_each_time]
# role = "bug"
# requires = "backend==gpu"
# timeout = 900
# repeat = 3
#
# [tool.jaxbugs.scenarios.test_compiled_once]
# role = "control"
# ///
"""On a GPU, compiling `argsort` some hundreds of times is reported to corrupt the heap.

The process dies of SIGSEGV, SIGABRT or SIGILL, in some runs only. It should run to its end. The
report is of jax 0.11.0 and 0.11.1 with the CUDA 13 plugin.
"""

import jax
import jax.numpy as jnp
import numpy as np

CALLS = 900


def least_plus(values, offset):
    return values[jnp.argsort(values)][0] + offset


def check_calls(function):
    values = np.random.default_rng(0).permutation(200).astype(np.float32)
    for offset in range(CALLS):
        assert function(values, offset) == offset, "the least value is not first"


def test_compiled_each_time():
    check_calls(jax.jit(least_plus, static_argnums=1))


def test_compiled_once():
    check_calls(jax.jit(least_plus))


if __name__ == "__main__":
    test_compiled_each_time()
