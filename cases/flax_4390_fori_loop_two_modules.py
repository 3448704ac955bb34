# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-02-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/4390"
# tags = ["spurious-error", "control-flow"]
# apis = ["flax.nnx.fori_loop", "flax.nnx.while_loop"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/4390"
# reported = ["jax==0.5.0", "flax==0.10.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_two_modules]
# role = "bug"
# requires = "flax>=0.10.2 and jax<0.12.2"
#
# [[tool.jaxbugs.scenarios.test_two_modules.known_failures]]
# when = "flax<0.10.3"
# raises = "ValueError"
# match = 'requires body function.s input and output to have the same reference'
#
# [tool.jaxbugs.scenarios.test_one_module]
# role = "control"
# requires = "flax>=0.10.2 and jax<0.12.2"
# ///
"""`nnx.fori_loop` refuses to carry two modules, such as a model and its optimiser.

It says that the body changes their structure, though the body only changes values.

`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import jax.numpy as jnp
from flax import nnx


class Counter(nnx.Module):
    def __init__(self):
        self.count = nnx.Variable(jnp.int32(0))


def count_all(_, counters):
    for counter in counters:
        counter.count.value += 1
    return counters


def check_counts(counters):
    got = [int(each.count.value) for each in nnx.fori_loop(0, 3, count_all, counters)]
    assert set(got) == {3}, f"the counts are {got}, not all 3"


def test_two_modules():
    check_counts((Counter(), Counter()))


def test_one_module():
    check_counts((Counter(),))


if __name__ == "__main__":
    test_two_modules()
