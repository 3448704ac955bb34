"""Fits a recording so that its windows match a pulse, and writes the result."""

import argparse

import jax.numpy as jnp
import numpy as np

from echoes.optimiser import minimise
from echoes.signals import arrivals, pulse, recording
from echoes.terms import decibels, mismatch, roughness


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--smoothing", type=float, default=0.05)
    options = parser.parse_args()
    shape, starts = pulse(12), arrivals(128)
    noisy = recording(128, starts, shape)

    def cost(trace):
        fidelity = 0.1 * jnp.sum((trace - noisy) ** 2)
        return mismatch(trace, starts, shape) + options.smoothing * roughness(trace) + fidelity

    trace, costs = minimise(cost, jnp.asarray(noisy), options.steps)
    print(f"above the noise by {float(decibels(trace, starts, len(shape))):.1f} dB")
    np.save("trace.npy", np.round(np.asarray(trace), 3))
    print(f"cost from {float(costs[0]):.3f} to {float(costs[-1]):.3f}")


if __name__ == "__main__":
    main()
