# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-06-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1142"
# tags = ["internal-exception"]
# apis = ["optax.lbfgs"]
# marks = ["uses complex64 or complex128"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1142"
# reported = ["jax==0.6.1", "optax==0.2.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_complex]
# role = "bug"
# requires = "optax>=0.2.3"
#
# [[tool.jaxbugs.scenarios.test_complex.known_failures]]
# when = "optax<0.2.5"
# raises = "TypeError"
# match = 'complex64'
# via = 'optax/_src/linesearch\.py'
#
# [tool.jaxbugs.scenarios.test_real_and_imaginary_parts]
# role = "control"
# requires = "optax>=0.2.3"
# ///
"""`lbfgs` cannot minimise a real loss of complex parameters.

Its line search takes the complex product of gradient and direction for a slope, where it should
take the real part. One step should land on the minimum of a round bowl.
"""

import jax
import jax.numpy as jnp
import optax


def check_step(optimizer, target):
    def loss(z):
        return jnp.sum(jnp.abs(z - target) ** 2) / 2

    @jax.jit
    def step(z):
        value, slope = jax.value_and_grad(loss)(z)
        slope = slope.conj()
        return optimizer.update(slope, optimizer.init(z), z, value=value, grad=slope, value_fn=loss)

    got = step(jnp.zeros_like(target))[0]
    assert jnp.allclose(got, target, atol=1e-4), f"the step goes to {got}, not {target}"


def test_complex():
    check_step(optax.lbfgs(memory_size=1), jnp.array([0.3 + 0.4j], jnp.complex64))


def test_real_and_imaginary_parts():
    check_step(optax.lbfgs(memory_size=1), jnp.array([0.3, 0.4], jnp.float32))


if __name__ == "__main__":
    test_complex()
