# /// script
# dependencies = ["jax[cpu]"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16684"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.ndarray.at.apply"]
# marks = ["under grad"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/2cfffb613f35"
# reported = ["jax==0.4.13"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_apply]
# role = "bug"
# requires = "jax>=0.3.2"
#
# [[tool.jaxbugs.scenarios.test_apply.known_failures]]
# when = "jax<0.4.14"
# raises = "AssertionError"
# match = 'the gradient is \[1\.0, 0\.0, 1\.0\], not'
#
# [tool.jaxbugs.scenarios.test_get_and_set]
# role = "control"
# requires = "jax>=0.3.2"
# ///
"""`x.at[i].apply(f)` is differentiated as if it wrote a constant.

With one element squared, the gradient of the sum should be 2 x there and 1 elsewhere. The upstream
fix refuses the derivative with a NotImplementedError. That is no wrong number, so it passes here.
The fix is in the tag of jax 0.4.14. That release could not be installed, nor any before 0.4.18.
"""

import jax
import jax.numpy as jnp


def check_gradient(square_middle):
    got = jax.grad(lambda x: square_middle(x).sum())(jnp.array([2.0, 3.0, 4.0])).tolist()
    assert got == [1, 6, 1], f"the gradient is {got}, not [1, 6, 1]"


def test_apply():
    try:
        check_gradient(lambda x: x.at[1].apply(jnp.square))
    except NotImplementedError as error:
        if "scatter_apply" not in str(error):
            raise


def test_get_and_set():
    check_gradient(lambda x: x.at[1].set(jnp.square(x[1])))


if __name__ == "__main__":
    test_apply()
