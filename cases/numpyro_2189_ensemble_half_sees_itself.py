# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-09-18T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/2189"
# tags = ["silent-wrong", "inference"]
# apis = ["numpyro.infer.AIES", "numpyro.infer.ESS"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/2189"
# reported = ["jax==0.11.2", "numpyro==0.21.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_second_half]
# role = "bug"
# requires = "numpyro>=0.14.0"
#
# [[tool.jaxbugs.scenarios.test_second_half.known_failures]]
# when = "numpyro<0.22.0"
# raises = "AssertionError"
# match = 'half 2 moved by the chains at \[2\. 3\.\], not \[0\. 1\.\]'
#
# [tool.jaxbugs.scenarios.test_first_half]
# role = "control"
# requires = "numpyro>=0.14.0"
# ///
"""The ensemble samplers `AIES` and `ESS` move the second half of their chains by that same half.

Each half must take its proposals from the other one, or the chains need not keep the posterior.
The test gives `AIES` a move that stays in place, and notes which chains it is shown.
"""

import jax
import jax.numpy as jnp
import numpy as np
from numpyro.infer import AIES


def check_half(half, expected):
    shown = []

    def stay(key, active, inactive):
        jax.debug.callback(lambda chains: shown.append(np.ravel(chains)), inactive, ordered=True)
        return active, jnp.zeros(len(active))

    kernel = AIES(potential_fn=lambda x: jnp.sum(x**2), moves={stay: 1.0}, randomize_split=False)
    keys = jax.random.split(jax.random.PRNGKey(0), 4)
    state = kernel.init(keys, 0, jnp.arange(4.0)[:, None])
    jax.jit(lambda state: kernel.sample(state, (), {}))(state)
    jax.effects_barrier()
    got = shown[half - 1]
    assert list(got) == expected, (
        f"half {half} moved by the chains at {got}, not {np.array(expected)}"
    )


def test_second_half():
    check_half(2, [0.0, 1.0])


def test_first_half():
    check_half(1, [2.0, 3.0])


if __name__ == "__main__":
    test_second_half()
