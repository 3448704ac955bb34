# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-10-15T23:10:09Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/keras-team/keras-hub/pull/2354"
# tags = ["spurious-error", "regression", "attention"]
# apis = ["jax.nn.dot_product_attention"]
# marks = ["under jit", "uses float16"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jitted]
# role = "bug"
# requires = "jax>=0.4.31"
#
# [[tool.jaxbugs.scenarios.test_jitted.known_failures]]
# when = "jax>=0.5.1 and jax<0.12.1 and backend==cpu"
# raises = "ValueError"
# match = 'F16_F16_F32. is not supported by dot_general on CPU'
#
# [tool.jaxbugs.scenarios.test_eager]
# role = "control"
# requires = "jax>=0.4.31"
# ///
"""On a CPU, `dot_product_attention` in float16 works eagerly but is refused under `jit`.

It asks for a precision that the CPU lacks, and falls back if that raises. Under `jit` the error
comes later, in lowering, where nothing catches it. The link is to a library that met this.
"""

import jax
import numpy as np


def attend(value):
    return jax.nn.dot_product_attention(0 * value, value, value, is_causal=True)


def check_running_mean(function):
    got = function(np.float16([1, 3, 5]).reshape(1, 3, 1, 1))
    np.testing.assert_allclose(got.ravel(), [1, 2, 3], rtol=1e-2, err_msg="wrong attention")


def test_jitted():
    check_running_mean(jax.jit(attend))


def test_eager():
    check_running_mean(attend)


if __name__ == "__main__":
    test_jitted()
