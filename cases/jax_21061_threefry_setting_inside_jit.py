# /// script
# dependencies = ["jax[cpu]"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-07T17:47:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/21061"
# tags = ["silent-wrong"]
# apis = ["jax.threefry_partitionable"]
# marks = ["under jit"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/972fd6652513"
# reported = ["jax==0.4.26"]
#
# [tool.jaxbugs.scenarios.test_set_inside_jit]
# role = "bug"
# requires = "jax>=0.4.20"
# known_failures = [
#   { when = "jax<0.4.29", raises = "AssertionError", match = 'the setting was ignored' },
# ]
#
# [tool.jaxbugs.scenarios.test_set_around_jit]
# role = "control"
# requires = "jax>=0.4.20"
# ///
"""`threefry_partitionable` has no effect when it is set inside a jitted function.

The setting is read when the program is lowered, after the `with` block has ended. The function
should draw the same bits with `jit` as without it. No numbers are stored, since draws differ
between releases.
"""

import jax


def draw():
    return jax.random.bits(jax.random.PRNGKey(5), (2,))


def with_other_setting(function):
    with jax.threefry_partitionable(not jax.config.jax_threefry_partitionable):
        return function()


def check_bits(bits):
    got, default, other = bits.tolist(), draw().tolist(), with_other_setting(draw).tolist()
    assert default != other, "the two settings draw the same bits"
    assert got != default, "the setting was ignored: the bits are those of the default"
    assert got == other, f"the bits are {got}, not {other}"


def test_set_inside_jit():
    check_bits(jax.jit(lambda: with_other_setting(draw))())


def test_set_around_jit():
    check_bits(with_other_setting(jax.jit(draw)))


if __name__ == "__main__":
    test_set_inside_jit()
