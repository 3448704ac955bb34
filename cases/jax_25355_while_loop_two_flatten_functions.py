# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-10T01:16:26Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/25355"
# tags = ["internal-exception", "regression", "control-flow"]
# apis = ["jax.lax.while_loop"]
# marks = ["uses register_pytree_with_keys"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/65b608841142"
# reported = ["jax==0.4.36"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_other_aux_data]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_other_aux_data.known_failures]]
# when = "jax>=0.4.36,<0.4.37"
# raises = "IndexError"
# via = 'loops\.py:_check_carry_type'
#
# [tool.jaxbugs.scenarios.test_same_aux_data]
# role = "control"
# ///
"""`while_loop` raises IndexError for a carry whose two flatten functions give other aux data.

The check of the carry's type saw a difference, looked for it in order to word an error, and found
none. The loop should run.
"""

import jax


def check_countdown(keyed_aux, plain_aux):
    class Counter:
        def __init__(self, left):
            self.left = left

    jax.tree_util.register_pytree_with_keys(
        Counter,
        lambda counter: ([(jax.tree_util.GetAttrKey("left"), counter.left)], keyed_aux),
        lambda _, children: Counter(*children),
        lambda counter: ([counter.left], plain_aux),
    )
    end = jax.lax.while_loop(lambda c: c.left > 0, lambda c: Counter(c.left - 2), Counter(5))
    assert end.left == -1


def test_other_aux_data():
    check_countdown(keyed_aux=("left",), plain_aux=None)


def test_same_aux_data():
    check_countdown(keyed_aux=None, plain_aux=None)


if __name__ == "__main__":
    test_other_aux_data()
