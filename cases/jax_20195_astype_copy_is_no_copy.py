# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-07T17:47:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/20195"
# tags = ["donation"]
# apis = ["jax.numpy.astype"]
# marks = ["argument copy == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/30cd3b88fd6a"
# reported = ["jax==0.4.26"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_same_dtype]
# role = "bug"
# requires = "jax>=0.4.21"
#
# [[tool.jaxbugs.scenarios.test_same_dtype.known_failures]]
# when = "jax<0.4.27"
# raises = "AssertionError"
# match = 'the copy was deleted with the donated array'
#
# [tool.jaxbugs.scenarios.test_other_dtype]
# role = "control"
# requires = "jax>=0.4.21"
#
# [tool.jaxbugs.scenarios.test_jnp_copy]
# role = "workaround"
# requires = "jax>=0.4.21"
# ///
"""`jnp.astype(x, x.dtype, copy=True)` makes no copy, so donating `x` deletes the result too.

A copy has a buffer of its own, and should outlive the array that it was made from.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_backup(make_backup):
    weights = jnp.arange(3, dtype=jnp.float32)
    backup = make_backup(weights)
    jax.jit(lambda w: w - 1, donate_argnums=0)(weights).block_until_ready()
    assert not backup.is_deleted(), "the copy was deleted with the donated array"
    assert np.asarray(backup).tolist() == [0, 1, 2]


def test_same_dtype():
    check_backup(lambda w: jnp.astype(w, jnp.float32, copy=True))


def test_other_dtype():
    check_backup(lambda w: jnp.astype(w, jnp.float16, copy=True))


def test_jnp_copy():
    check_backup(jnp.copy)


if __name__ == "__main__":
    test_same_dtype()
