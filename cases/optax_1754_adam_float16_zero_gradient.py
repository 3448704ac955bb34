# /// script
# dependencies = ["jax", "optax"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
# constraint-dependencies = ["jax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1754"
# tags = ["silent-wrong"]
# apis = ["optax.adam", "optax.adamw", "optax.scale_by_adam"]
# marks = ["uses float16"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.11.0", "optax==0.2.8"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_float16]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_float16.known_failures]]
# when = "optax<0.2.9"
# raises = "AssertionError"
# match = 'a zero gradient gave the update nan'
#
# [tool.jaxbugs.scenarios.test_float16_injected]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'a zero gradient gave the update nan' },
# ]
# marks = ["uses inject_hyperparams"]
#
# [tool.jaxbugs.scenarios.test_bfloat16]
# role = "control"
# ///
"""Adam turns a float16 parameter with a zero gradient into NaN, unless it can check its `eps`.

The default `eps` of 1e-8 rounds to 0 in float16, so the update is 0 / 0. It should be 0, or the
optimizer should refuse such an `eps`. optax 0.2.9 refuses it, except under `inject_hyperparams`.
"""

import jax.numpy as jnp
import optax


def check_zero_update(make_optimizer, dtype):
    params = jnp.ones((), dtype)
    optimizer = make_optimizer(learning_rate=0.01)
    try:
        update, _ = optimizer.update(jnp.zeros((), dtype), optimizer.init(params), params)
    except ValueError as error:
        if dtype == jnp.float16 and "would be flushed to zero" in str(error):
            return
        raise
    assert update == 0, f"a zero gradient gave the update {update}"


def test_float16():
    check_zero_update(optax.adam, jnp.float16)


def test_float16_injected():
    check_zero_update(optax.inject_hyperparams(optax.adam), jnp.float16)


def test_bfloat16():
    check_zero_update(optax.adam, jnp.bfloat16)


if __name__ == "__main__":
    test_float16()
