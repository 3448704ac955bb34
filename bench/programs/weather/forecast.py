"""Forecasts with Lorenz's 40-variable weather, by equinox and diffrax."""

import diffrax
import jax.numpy as jnp
import numpy as np
from atmosphere import Atmosphere, at_rest
from climate import report

SITES = 40


def forecast(atmosphere, start, days):
    solution = diffrax.diffeqsolve(
        diffrax.ODETerm(atmosphere),
        diffrax.Tsit5(),
        t0=0.0,
        t1=float(days),
        dt0=1 / 32,
        y0=start,
        saveat=diffrax.SaveAt(ts=np.arange(1, days + 1, dtype=np.float32)),
        max_steps=2048,
    )
    return solution.ys


def main():
    hills = np.sin(2 * np.pi * np.arange(SITES) / SITES).astype(np.float32)
    atmosphere = Atmosphere(forcing=jnp.asarray(8 + hills), friction=jnp.ones(SITES))
    report(forecast(atmosphere, at_rest(SITES), days=40))


if __name__ == "__main__":
    main()
