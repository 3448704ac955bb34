# /// script
# dependencies = ["jax[cpu]", "diffrax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-10-09T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/commit/9126ce0c7656"
# tags = ["spurious-error", "gradient"]
# apis = ["diffrax.BacksolveAdjoint"]
# marks = ["uses VirtualBrownianTree", "with jit disabled"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/9126ce0c7656"
# reported = ["jax==0.4.18", "diffrax==0.4.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jit_disabled]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_jit_disabled.known_failures]]
# when = "jax>=0.4.13,<0.4.18 and diffrax<0.5.0"
# raises = "RuntimeError"
# match = 'Cannot evaluate VirtualBrownianTree outside of its range \[t0, t1\]\.'
#
# [[tool.jaxbugs.scenarios.test_jit_disabled.known_failures]]
# when = "diffrax<0.5.0"
# raises = "EquinoxTracetimeError"
# match = 'Cannot evaluate VirtualBrownianTree outside of its range'
# via = 'is_vf_expensive'
#
# [[tool.jaxbugs.scenarios.test_jit_disabled.known_failures]]
# when = "diffrax>=0.6.0,<0.6.2"
# raises = "NotImplementedError"
# match = "Differentiation rule for 'unvmap_max' not implemented"
#
# [tool.jaxbugs.scenarios.test_jit_enabled]
# role = "control"
# ///
"""Without `jit`, `BacksolveAdjoint` asks a `VirtualBrownianTree` for a time outside its range.

The backward solve forgets to negate its times in a call whose result `jit` drops. The noise is
additive, so the end should move one to one with the start. Diffrax 0.6.0 and 0.6.1 fail here with
another error.
"""

import diffrax
import jax
import jax.numpy as jnp


def end_state(y0):
    noise = diffrax.VirtualBrownianTree(0.0, 1.0, 0.5, (), jax.random.PRNGKey(0))
    term = diffrax.ControlTerm(lambda t, y, args: jnp.ones_like(y), noise)
    adjoint = diffrax.BacksolveAdjoint()
    return diffrax.diffeqsolve(term, diffrax.Heun(), 0.0, 1.0, 1.0, y0, adjoint=adjoint).ys[-1]


def check_slope():
    got = jax.grad(end_state)(jnp.array(1.0))
    assert abs(got - 1) < 1e-4, f"the slope is {got}, not 1"


def test_jit_disabled():
    with jax.disable_jit():
        check_slope()


def test_jit_enabled():
    check_slope()


if __name__ == "__main__":
    test_jit_disabled()
