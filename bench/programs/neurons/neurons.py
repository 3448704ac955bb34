"""A random network of neurons runs freely, and a readout is fitted to its activity."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

NEURONS = 96
GAIN = 2.5
LEAK = 0.2
STEPS = 3000


def wiring():
    rng = np.random.default_rng(12)
    weights = rng.normal(0, GAIN / np.sqrt(NEURONS / 2), (NEURONS, NEURONS))
    weights *= rng.uniform(size=weights.shape) < 0.5
    return {
        "recurrent": jnp.asarray(weights, jnp.float32),
        "input": jnp.asarray(rng.normal(0, 0.2, NEURONS), jnp.float32),
        "bias": jnp.asarray(rng.normal(0, 0.05, NEURONS), jnp.float32),
    }


def stimulus():
    time = np.arange(STEPS)
    return np.float32(np.sin(time / 17) + 0.5 * np.sin(time / 7))


def rates(voltages):
    return jnp.tanh(voltages)


def advance(network, voltages, drive):
    current = network["recurrent"] @ rates(voltages) + network["input"] * drive + network["bias"]
    return voltages + LEAK * (current - voltages)


@jax.jit
def record(network, drives):
    def step(voltages, drive):
        voltages = advance(network, voltages, drive)
        return voltages, rates(voltages)

    return lax.scan(step, jnp.full(NEURONS, 0.1), drives)[1]


def fit_readout(activity, wanted, ridge=10.0):
    gram = activity.T @ activity + ridge * jnp.eye(NEURONS)
    return jnp.linalg.solve(gram, activity.T @ wanted)


def memory(activity, drives, delay):
    """How well the activity tells the stimulus of some steps ago."""
    activity, wanted = activity[delay:], drives[: len(drives) - delay]
    half = len(activity) // 2
    readout = fit_readout(activity[:half], wanted[:half])
    return float(jnp.corrcoef(activity[half:] @ readout, wanted[half:])[0, 1])


def dimension(activity):
    """The participation ratio of the activity's covariance."""
    centred = activity - activity.mean(axis=0)
    covariance = centred.T @ centred / len(activity)
    return float(jnp.trace(covariance) ** 2 / jnp.sum(covariance**2))


def saturated(activity):
    return float(jnp.mean(jnp.abs(activity) > 0.9))


def switches(activity):
    return float(jnp.mean(jnp.sum(activity[1:] * activity[:-1] < 0, axis=0)))


def synchrony(activity):
    return float(jnp.var(activity.mean(axis=1)) / jnp.mean(jnp.var(activity, axis=0)))


def silent(activity):
    """The neurons that hardly ever change."""
    return int(jnp.sum(jnp.std(activity, axis=0) < 0.2))


def report(activity, drives):
    print(f"dimension {dimension(activity):.2f}")
    print(f"saturated {saturated(activity):.3f}")
    print(f"silent {silent(activity)}")
    print(f"switches a neuron {switches(activity):.1f}")
    print(f"synchrony {synchrony(activity):.4f}")
    for delay in (0, 10):
        print(f"memory of {delay} steps {memory(activity, drives, delay):.3f}")


def main():
    drives = stimulus()
    report(record(wiring(), drives)[200:], drives[200:])


if __name__ == "__main__":
    main()
