# /// script
# dependencies = ["jax[cpu]", "equinox"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-09T23:23:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/716"
# tags = ["internal-exception", "regression", "gradient"]
# apis = ["equinox.internal.while_loop"]
# marks = ["under grad", "argument kind == 'checkpointed'"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/96f888bcfeb6"
# reported = ["jax==0.4.27", "equinox==0.11.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_checkpointed_loop]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_checkpointed_loop.known_failures]]
# when = "jax>=0.4.27 and jax<0.4.28"
# raises = "ValueError"
# match = 'safe_map\(\) argument 2 is shorter'
# via = 'equinox/_ad'
#
# [tool.jaxbugs.scenarios.test_bounded_loop]
# role = "control"
# ///
"""The gradient of Equinox's checkpointed `while_loop` raises ValueError from `safe_map`.

The cause is in JAX (jax#21116). The loop multiplies by a closed-over v three times, so the gradient
should be 3 v**2.
"""

import equinox.internal as eqxi
import jax


def check_gradient(kind):
    def cube(v):
        def multiply(carry):
            step, product = carry
            return step + 1, product * v

        return eqxi.while_loop(lambda c: c[0] < 3, multiply, (0, 1.0), max_steps=4, kind=kind)[1]

    got = jax.jit(jax.grad(cube))(2.0)
    assert got == 12, f"gradient of the cube at 2 is {got}, not 12"


def test_checkpointed_loop():
    check_gradient("checkpointed")


def test_bounded_loop():
    check_gradient("bounded")


if __name__ == "__main__":
    test_checkpointed_loop()
