# /// script
# dependencies = ["jax"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
# constraint-dependencies = ["jax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/39297"
# tags = ["silent-wrong"]
# apis = ["jax.tree_util.flatten_one_level_with_keys"]
# marks = ["uses namedtuple or NamedTuple"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/5e670271ad09"
# reported = ["jax==0.11.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_one_level]
# role = "bug"
# requires = "jax>=0.10.2"
#
# [[tool.jaxbugs.scenarios.test_one_level.known_failures]]
# when = "jax<0.11.1"
# raises = "AssertionError"
# match = "the fields are labelled \\['weight', 'weight'\\]"
#
# [tool.jaxbugs.scenarios.test_whole_tree]
# role = "control"
# requires = "jax>=0.10.2"
# ///
"""`flatten_one_level_with_keys` labels every field of a namedtuple with the first field's name.

Each child should carry its own name, as it does from `tree_flatten_with_path`.
"""

from collections import namedtuple

import jax

Layer = namedtuple("Layer", ["weight", "bias"])


def check_names(keys):
    names = [key.name for key in keys]
    assert names == list(Layer._fields), f"the fields are labelled {names}"


def test_one_level():
    children, _ = jax.tree_util.flatten_one_level_with_keys(Layer(2.0, 3.0))
    check_names(key for key, _ in children)


def test_whole_tree():
    leaves, _ = jax.tree_util.tree_flatten_with_path(Layer(2.0, 3.0))
    check_names(path[0] for path, _ in leaves)


if __name__ == "__main__":
    test_one_level()
