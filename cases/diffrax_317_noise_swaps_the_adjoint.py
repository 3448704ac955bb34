# /// script
# dependencies = ["jax[cpu]", "diffrax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-10-08T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/317"
# tags = ["slowdown"]
# apis = ["diffrax.diffeqsolve"]
# marks = ["uses VirtualBrownianTree"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/2cc447f0323f"
# reported = ["jax==0.4.18", "diffrax==0.4.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_brownian_path]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_brownian_path.known_failures]]
# when = "diffrax<0.5.0"
# raises = "AssertionError"
# match = 'the limit on steps adds [1-9]\d* loops'
#
# [tool.jaxbugs.scenarios.test_straight_path]
# role = "control"
# ///
"""A stochastic solve is slowed by `max_steps`, though it takes far fewer steps.

Diffrax swapped the default adjoint for `DirectAdjoint`, whose nested loops of a fixed length grow
with that limit. The program should have the same loops whatever the limit, as that of an ODE has.
The test counts the loops.
"""

import diffrax
import jax
import jax.numpy as jnp


def loops(path, max_steps):
    def solve(y0):
        term = diffrax.ControlTerm(lambda t, y, args: y, path)
        return diffrax.diffeqsolve(term, diffrax.Euler(), 0, 1, 0.25, y0, max_steps=max_steps).ys

    program = str(jax.make_jaxpr(solve)(1.0))
    return program.count("scan[") + program.count("while[")


def check_loops(path):
    few, many = loops(path, 16), loops(path, 4096)
    assert few > 0, "no loop was found"
    assert many == few, f"raising the limit on steps adds {many - few} loops"


def test_brownian_path():
    check_loops(diffrax.VirtualBrownianTree(0.0, 1.0, 0.1, (), jax.random.PRNGKey(0)))


def test_straight_path():
    check_loops(diffrax.LinearInterpolation(jnp.array([0.0, 1.0]), jnp.array([0.0, 1.0])))


if __name__ == "__main__":
    test_brownian_path()
