# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-10-15T23:10:09Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32411"
# tags = ["silent-wrong"]
# apis = ["jax.new_ref", "jax.array_ref"]
# marks = ["uses scan", "uses reverse"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/7ebb414b73e7"
# reported = ["jax==0.7.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_backwards]
# role = "bug"
# requires = "jax>=0.7.1"
# known_failures = [
#   { when = "jax<0.8.0", raises = "AssertionError", match = 'the copy is \[3, 2, 1\]' },
# ]
#
# [tool.jaxbugs.scenarios.test_forwards]
# role = "control"
# requires = "jax>=0.7.1"
# ///
"""`scan` with `reverse=True` walks a ref forwards, while it walks arrays backwards.

So each element of the ref meets the wrong element of the arrays beside it. The report met this as a
reversed gradient, accumulated into a ref. Copying element by element should keep the order.
"""

import jax
import jax.numpy as jnp

new_ref = getattr(jax, "new_ref", None) or getattr(jax, "array_ref", None)


def check_copy(reverse):
    def step(carry, pair):
        slot, value = pair
        slot[...] = value
        return carry, None

    @jax.jit
    def copy(source):
        target = new_ref(jnp.zeros_like(source))
        jax.lax.scan(step, None, (target, source), reverse=reverse)
        return target[...]

    got = copy(jnp.array([1, 2, 3])).tolist()
    assert got == [1, 2, 3], f"the copy is {got}"


def test_backwards():
    check_copy(True)


def test_forwards():
    check_copy(False)


if __name__ == "__main__":
    test_backwards()
