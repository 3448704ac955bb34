# /// script
# dependencies = ["jax", "optax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1725"
# tags = ["silent-wrong"]
# apis = ["optax.rprop", "optax.scale_by_rprop"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.10.2", "optax==0.2.8"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_updates]
# role = "bug"
# requires = "optax>=0.1.9"
# known_failures = [
#   { raises = "AssertionError", match = 'the updates are \[0\.0, -0\.5, -1\.0\], not' },
# ]
#
# [tool.jaxbugs.scenarios.test_step_sizes]
# role = "control"
# requires = "optax>=0.1.9"
# ///
"""`optax.rprop` applies each update one step late, and its first update is zero.

While the gradient stays positive, Rprop should step by -learning_rate at once, and multiply the
step by `eta_plus` each time. The step sizes in its state are right; the updates lag behind them.
"""

import jax.numpy as jnp
import optax


def three_steps():
    optimizer = optax.rprop(learning_rate=0.5, eta_plus=2.0)
    state = optimizer.init(jnp.zeros(()))
    for _ in range(3):
        update, state = optimizer.update(jnp.float32(7), state)
        yield float(update) + 0.0, float(state[0].step_sizes)  # Adding 0.0 turns -0.0 into 0.0.


def test_updates():
    got = [update for update, _ in three_steps()]
    assert got == [-0.5, -1, -2], f"the updates are {got}, not [-0.5, -1, -2]"


def test_step_sizes():
    got = [size for _, size in three_steps()]
    assert got == [0.5, 1, 2], f"the step sizes are {got}, not [0.5, 1, 2]"


if __name__ == "__main__":
    test_updates()
