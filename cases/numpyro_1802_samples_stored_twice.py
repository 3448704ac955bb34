# /// script
# dependencies = ["jax[cpu]", "numpy", "numpyro", "scipy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-24T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1802"
# tags = ["memory", "inference"]
# apis = ["numpyro.infer.MCMC"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1802"
# reported = ["jax==0.4.28", "numpyro==0.15.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_mcmc]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_mcmc.known_failures]]
# when = "numpyro<0.15.1"
# raises = "AssertionError"
# match = 'the samples are stored 2\.\d times'
#
# [tool.jaxbugs.scenarios.test_its_loop_alone]
# role = "control"
# ///
"""After a run, `MCMC` holds its samples twice: by chain, and flattened.

One copy should be enough until the other is asked for. The test counts the bytes of live arrays,
with a kernel that is quick to compile.
"""

import collections
import gc

import jax
import jax.numpy as jnp
from numpyro.infer import MCMC
from numpyro.infer.mcmc import MCMCKernel
from numpyro.util import fori_collect

DRAWS, SIZE = 100, 1000
State = collections.namedtuple("State", ["z"])


class Drift(MCMCKernel):
    sample_field = "z"

    def init(self, rng_key, num_warmup, init_params, model_args, model_kwargs):
        return State(jnp.zeros(SIZE))

    def sample(self, state, model_args, model_kwargs):
        return State(state.z + 1)


def check_copies(kept):
    gc.collect()
    copies = sum(array.nbytes for array in jax.live_arrays()) / (4 * DRAWS * SIZE)
    assert 0.9 < copies < 1.5, f"the samples are stored {copies:.1f} times, not once"


def test_mcmc():
    mcmc = MCMC(Drift(), num_warmup=0, num_samples=DRAWS, progress_bar=False)
    mcmc.run(jax.random.PRNGKey(0))
    check_copies(mcmc)


def test_its_loop_alone():
    check_copies(fori_collect(0, DRAWS, lambda z: z + 1, jnp.zeros(SIZE), progbar=False))


if __name__ == "__main__":
    test_mcmc()
