# /// script
# dependencies = ["jax[cpu]", "diffrax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-01-22T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/358"
# tags = ["silent-wrong"]
# apis = ["diffrax.ControlTerm"]
# marks = ["uses VirtualBrownianTree or UnsafeBrownianPath or LinearInterpolation"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/1e26f9b39a66"
# reported = ["jax==0.4.23", "diffrax==0.5.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_vector_of_scales]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_vector_of_scales.known_failures]]
# when = "diffrax<0.7.0"
# raises = "AssertionError"
# match = 'the state is \[23\. 23\.\]'
#
# [tool.jaxbugs.scenarios.test_diagonal_matrix]
# role = "control"
# ///
"""`ControlTerm` adds the same increment to each component when its vector field is a vector.

One scale for each component of the noise is dotted with the noise, and the sum is broadcast. That
should be refused, or each component should get its own increment. A straight path stands for noise.
"""

import diffrax
import jax.numpy as jnp
import numpy as np

SCALES, INCREMENT = np.float32([1, 10]), np.float32([3, 2])


def check_state(diffusion):
    path = diffrax.LinearInterpolation(jnp.array([0.0, 1.0]), jnp.outer(jnp.arange(2), INCREMENT))
    term = diffrax.ControlTerm(lambda t, y, args: jnp.asarray(diffusion), path)
    try:
        solution = diffrax.diffeqsolve(term, diffrax.Euler(), 0.0, 1.0, 0.5, jnp.zeros(2))
    except ValueError as error:
        # From 0.7.0 on, which explains that it no longer broadcasts.
        if diffusion.ndim == 1 and "broadcast" in str(error):
            return
        raise
    got, expected = np.asarray(solution.ys[-1]), SCALES * INCREMENT
    assert np.allclose(got, expected), f"the state is {got}, not {expected}"


def test_vector_of_scales():
    check_state(SCALES)


def test_diagonal_matrix():
    check_state(np.diag(SCALES))


if __name__ == "__main__":
    test_vector_of_scales()
