# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-10-27T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/5564"
# tags = ["spurious-error", "regression"]
# apis = ["flax.traverse_util.flatten_dict"]
# marks = ["argument sep"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.12.0.1", "flax==0.12.11"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_key_with_the_separator]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_key_with_the_separator.known_failures]]
# when = "flax>=0.12.11,<0.12.12"
# raises = "ValueError"
# match = 'requires string keys that do not contain the separator'
#
# [tool.jaxbugs.scenarios.test_plain_keys]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_joined_afterwards]
# role = "workaround"
# ///
"""`flatten_dict` with a separator refuses a key that holds it, such as Haiku's `mlp/linear`.

It should join the keys, as the releases before and after do. flax 0.12.11 was yanked for a bug in
`traverse_util`, and this check is all that 0.12.12 took out. The link is the change that added it.
"""

from flax import traverse_util


def check(got):
    assert got == {"mlp/linear/w": 1}, f"the flat dict is {got}"


def test_key_with_the_separator():
    check(traverse_util.flatten_dict({"mlp/linear": {"w": 1}}, sep="/"))


def test_plain_keys():
    check(traverse_util.flatten_dict({"mlp": {"linear": {"w": 1}}}, sep="/"))


def test_joined_afterwards():
    flat = traverse_util.flatten_dict({"mlp/linear": {"w": 1}})
    check({"/".join(path): value for path, value in flat.items()})


if __name__ == "__main__":
    test_key_with_the_separator()
