# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/28065"
# tags = ["silent-wrong", "regression"]
# apis = ["jax.make_jaxpr"]
# marks = ["argument static_argnums"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/9afc047bf02c"
# reported = ["jax==0.5.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_descending]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_descending.known_failures]]
# when = "jax>=0.4.27,<0.6.1"
# raises = "AssertionError"
# match = 'traced with scale.*and shift'
#
# [tool.jaxbugs.scenarios.test_ascending]
# role = "control"
# ///
"""`make_jaxpr` swaps static arguments when `static_argnums` is not in ascending order.

The function is traced with each value in the other's place. The order of the numbers should not
matter, as it does not for `jit`.
"""

import jax


def check_arguments(static_argnums):
    seen = []

    def affine(x, scale, shift):
        seen.append(f"scale {scale} and shift {shift}")
        return scale * x + shift

    jax.make_jaxpr(affine, static_argnums=static_argnums)(1.0, 10, 3)
    assert seen == ["scale 10 and shift 3"], f"traced with {seen[0]}"


def test_descending():
    check_arguments((2, 1))


def test_ascending():
    check_arguments((1, 2))


if __name__ == "__main__":
    test_descending()
