# /// script
# dependencies = ["jax[cpu]", "numpy", "optax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-02-03T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/740"
# tags = ["silent-wrong"]
# apis = ["optax.contrib.prodigy"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/740"
# reported = ["jax==0.4.23", "optax==0.1.8"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_default_rate]
# role = "bug"
# requires = "optax>=0.1.8"
#
# [[tool.jaxbugs.scenarios.test_default_rate.known_failures]]
# when = "optax<0.1.9"
# raises = "AssertionError"
# match = 'the default takes 0\.10 times the step'
#
# [tool.jaxbugs.scenarios.test_rate_given]
# role = "control"
# requires = "optax>=0.1.8"
# ///
"""`prodigy` has a default learning rate of 0.1, and so takes steps a tenth as long as it should.

Prodigy finds its own step size, and its paper has the learning rate at 1.
"""

import jax.numpy as jnp
import optax


def first_step(optimizer):
    params = jnp.zeros(())
    return optimizer.update(jnp.float32(2), optimizer.init(params), params)[0]


def check_step(optimizer):
    ratio = first_step(optimizer) / first_step(optax.contrib.prodigy(learning_rate=0.5)) / 2
    assert abs(ratio - 1) < 1e-3, f"the default takes {ratio:.2f} times the step of a rate of 1"


def test_default_rate():
    check_step(optax.contrib.prodigy())


def test_rate_given():
    check_step(optax.contrib.prodigy(learning_rate=1.0))


if __name__ == "__main__":
    test_default_rate()
