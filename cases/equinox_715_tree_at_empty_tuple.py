# /// script
# dependencies = ["jax[cpu]", "equinox", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-08T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/715"
# tags = ["spurious-error"]
# apis = ["equinox.tree_at"]
# marks = ["argument pytree or 2 == ()"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/69fae4f76a14"
# reported = ["jax==0.4.26", "equinox==0.11.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_two_empty_tuples]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_two_empty_tuples.known_failures]]
# when = "equinox<0.11.5"
# raises = "ValueError"
# match = 'does not uniquely identify'
#
# [tool.jaxbugs.scenarios.test_two_empty_lists]
# role = "control"
# ///
"""`tree_at` cannot replace an empty tuple in a tree that has another.

Python has only one empty tuple, so the two are taken for the same node. Only the one that is
pointed at should be replaced, and an empty named tuple beside it should keep its type.
"""

import collections

import equinox as eqx

NoState = collections.namedtuple("NoState", [])


def check_replace(tree):
    got = eqx.tree_at(lambda tree: tree["after"], tree, "hook")
    assert got == {**tree, "after": "hook"}, f"the tree is {got}"
    assert type(got["state"]) is NoState, f"the state became {got['state']!r}"


def test_two_empty_tuples():
    check_replace({"before": (), "after": (), "state": NoState()})


def test_two_empty_lists():
    check_replace({"before": [], "after": [], "state": NoState()})


if __name__ == "__main__":
    test_two_empty_tuples()
