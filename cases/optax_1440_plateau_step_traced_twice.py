# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-02-05T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1440"
# tags = ["slowdown"]
# apis = ["optax.contrib.reduce_on_plateau"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/commit/b601cd0d9d70"
# reported = ["jax==0.9.0", "optax==0.2.6"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_with_plateau]
# role = "bug"
# requires = "optax>=0.2.2"
# known_failures = [
#   { when = "optax>=0.2.4,<0.2.7", raises = "AssertionError", match = 'traced 2 times' },
# ]
#
# [tool.jaxbugs.scenarios.test_without_plateau]
# role = "control"
# requires = "optax>=0.2.2"
#
# [tool.jaxbugs.scenarios.test_state_with_explicit_dtypes]
# role = "workaround"
# requires = "optax>=0.2.2"
# ///
"""A jitted training step with `reduce_on_plateau` is traced and compiled a second time.

Its first state holds weakly typed numbers and its later states do not, so `jit` takes the second
call for a new one. The whole model should be compiled once.
"""

import jax
import jax.numpy as jnp
import optax


def check_traces(optimizer, prepare=lambda state: state):
    traces = []

    @jax.jit
    def step(params, state):
        traces.append(params)
        updates, state = optimizer.update(params, state, params, value=params.sum())
        return optax.apply_updates(params, updates), state

    params = jnp.ones(3)
    state = prepare(optimizer.init(params))
    for _ in range(3):
        params, state = step(params, state)
    assert len(traces) == 1, f"the step was traced {len(traces)} times, not once"


def test_with_plateau():
    check_traces(optax.chain(optax.sgd(0.1), optax.contrib.reduce_on_plateau()))


def test_without_plateau():
    check_traces(optax.chain(optax.sgd(0.1)))


def test_state_with_explicit_dtypes():
    optimizer = optax.chain(optax.sgd(0.1), optax.contrib.reduce_on_plateau())
    check_traces(optimizer, lambda state: jax.tree.map(lambda x: jnp.array(x, x.dtype), state))


if __name__ == "__main__":
    test_with_plateau()
