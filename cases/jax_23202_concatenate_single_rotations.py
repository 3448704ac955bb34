# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-08-23T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/23202"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.spatial.transform.Rotation.concatenate"]
# marks = ["uses Rotation"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.4.31"]
#
# [tool.jaxbugs.scenarios.test_single_rotations]
# role = "bug"
# known_failures = [{ raises = "AssertionError", match = 'the turns about z are \d' }]
#
# [tool.jaxbugs.scenarios.test_stacks_of_one]
# role = "control"
# ///
"""`Rotation.concatenate` of single rotations keeps only the first.

It joins their quaternions end to end, into one vector that counts as a single rotation. SciPy
returns a stack of them all.
"""

import jax.numpy as jnp
import numpy as np
from jax.scipy.spatial.transform import Rotation

ANGLES = [0.25, 0.5, 1.0]


def check_concatenate(shape):
    turns = [Rotation.from_rotvec(jnp.array([0, 0, angle]).reshape(shape)) for angle in ANGLES]
    got = np.asarray(Rotation.concatenate(turns).as_rotvec())[..., 2]
    assert np.allclose(got, ANGLES, atol=1e-4), f"the turns about z are {got}, not {ANGLES}"


def test_single_rotations():
    check_concatenate((3,))


def test_stacks_of_one():
    check_concatenate((1, 3))


if __name__ == "__main__":
    test_single_rotations()
