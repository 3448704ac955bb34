"""Fits a curve by bumps at several scales, starting from none."""

import jax
import jax.numpy as jnp
import numpy as np

LEVELS = 4
BUMPS = 12


def measurements(count, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 1, count)
    y = np.sin(7 * x) + 0.4 * np.sin(31 * x) * (x > 0.5) + rng.normal(0, 0.05, count)
    return x.astype(np.float32), y.astype(np.float32)


def bumps(x):
    """By point, level and bump."""
    centres = jnp.linspace(0, 1, BUMPS)
    widths = 0.3 / 2 ** jnp.arange(LEVELS)
    distance = (x[:, None, None] - centres) / widths[:, None]
    return (1 - distance**2) * jnp.exp(-(distance**2) / 2)


def amplitudes(mantissas):
    """Each level counts half as much as the one before."""
    return jnp.ldexp(mantissas, -jnp.arange(LEVELS)[:, None])


def predict(params, x):
    return jnp.einsum("nlb,lb->n", bumps(x), amplitudes(params["mantissas"])) + params["offset"]


def squared_error(params, x, y):
    return jnp.mean((predict(params, x) - y) ** 2)


def shrink(values, by):
    return jnp.sign(values) * jnp.maximum(jnp.abs(values) - by, 0)


@jax.jit
def descend(params, x, y, rate, penalty):
    """One step of the proximal gradient method."""
    grads = jax.grad(squared_error)(params, x, y)
    return {
        "mantissas": shrink(params["mantissas"] - rate * grads["mantissas"], rate * penalty),
        "offset": params["offset"] - rate * grads["offset"],
    }


def fit(x, y, penalty, steps):
    params = {"mantissas": jnp.zeros((LEVELS, BUMPS)), "offset": jnp.zeros(())}
    for _ in range(steps):
        params = descend(params, x, y, 0.2, penalty)
    return params


def in_use(params):
    return np.asarray(jnp.sum(params["mantissas"] != 0, axis=1)).tolist()


def information(params, x, y):
    """The Bayesian information criterion; less is better."""
    count = sum(in_use(params)) + 1
    return float(len(x) * jnp.log(squared_error(params, x, y)) + count * np.log(len(x)))


def worst_stretch(params, x, y, parts=5):
    errors = (predict(params, x) - y) ** 2
    part = jnp.minimum((x * parts).astype(int), parts - 1)
    totals = jax.ops.segment_sum(errors, part, parts)
    return int(jnp.argmax(totals / jnp.bincount(part, length=parts)))


def wiggle(params):
    """The total variation of the fitted curve."""
    x = jnp.linspace(0, 1, 200)
    curve = predict(params, x)
    return float(jnp.sum(jnp.abs(jnp.diff(curve))))


def report(penalty, params, training, held_out):
    print(f"penalty {penalty}:")
    print(f"  bumps in use {in_use(params)}")
    print(f"  error {float(squared_error(params, *held_out)):.4f}")
    print(f"  information {information(params, *training):.0f}")
    print(f"  worst stretch {worst_stretch(params, *held_out)}")
    print(f"  wiggle {wiggle(params):.2f}")


def main():
    training, held_out = measurements(300, seed=0), measurements(200, seed=1)
    for penalty in (0.02, 0.005):
        report(penalty, fit(*training, penalty, steps=300), training, held_out)


if __name__ == "__main__":
    main()
