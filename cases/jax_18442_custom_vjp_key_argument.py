# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-12-04T22:40:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/18442"
# tags = ["internal-exception", "gradient", "custom-derivative"]
# apis = ["jax.custom_vjp"]
# marks = ["under grad", "uses key"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/c0f3fa00f8a7"
# reported = ["jax==0.4.20"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_typed_key]
# role = "bug"
# requires = "jax>=0.4.16"
#
# [[tool.jaxbugs.scenarios.test_typed_key.known_failures]]
# when = "jax<0.4.21"
# raises = "ValueError"
# match = 'Cannot convert_element_type to dtype=key'
#
# [tool.jaxbugs.scenarios.test_raw_key]
# role = "control"
# requires = "jax>=0.4.16"
# ///
"""The gradient of a `custom_vjp` function fails if it returns a typed random key.

JAX could not make a zero cotangent for the key. A key from `jax.random.key` should pass through as
one from `PRNGKey` does.
"""

import jax


@jax.custom_vjp
def clip_gradient(x, key):
    return x, key


clip_gradient.defvjp(
    lambda x, key: ((x, key), None), lambda _, cotangents: (cotangents[0].clip(-1, 1), None)
)


def check_gradient(key):
    assert jax.grad(lambda x: 5 * clip_gradient(x, key)[0])(2.0) == 1


def test_typed_key():
    check_gradient(jax.random.key(0))


def test_raw_key():
    check_gradient(jax.random.PRNGKey(0))


if __name__ == "__main__":
    test_typed_key()
