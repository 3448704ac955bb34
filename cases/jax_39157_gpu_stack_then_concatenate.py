# /// script
# dependencies = ["jax[cuda12]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/39157"
# tags = ["internal-exception", "regression", "gpu"]
# apis = ["jax.numpy.cross"]
# marks = ["under jit", "uses stack", "uses concatenate"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.10.2"]
#
# [tool.jaxbugs.scenarios.test_jitted]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_eager]
# role = "control"
# ///
"""On a GPU, a slice of a stack that is then concatenated is reported not to compile.

The verifier rejects an `scf.if` from about 100 vectors on; how many depends on the card. It should
compute what it does without `jit`. The report has it first in jax 0.10.2.
"""

import jax
import jax.numpy as jnp
import numpy as np


def features(vectors):
    inverted = vectors / jnp.sum(vectors * vectors, axis=-1, keepdims=True)
    normal = jnp.cross(inverted, vectors)
    frame = jnp.stack([normal, inverted, normal], axis=-1)
    return jnp.concatenate([frame[..., 0, :], jnp.sum(vectors, axis=-1)[..., None]], axis=-1)


def check_features(function):
    for count in (100, 4096):
        vectors = np.random.default_rng(0).uniform(1, 2, (1, count, 3)).astype(np.float32)
        # The cross product of parallel vectors is zero.
        want = np.zeros((1, count, 4))
        want[..., 1] = vectors[..., 0] / np.square(vectors).sum(axis=-1)
        want[..., 3] = vectors.sum(axis=-1)
        np.testing.assert_allclose(function(vectors), want, atol=1e-5, err_msg="wrong features")


def test_jitted():
    check_features(jax.jit(features))


def test_eager():
    check_features(features)


if __name__ == "__main__":
    test_jitted()
