"""Statistics of a run of days."""

import jax.numpy as jnp


def energy(days):
    return jnp.mean(days**2, axis=1) / 2


def strongest_wave(days):
    power = jnp.abs(jnp.fft.rfft(days, axis=1)) ** 2
    return int(jnp.argmax(power.mean(axis=0)[1:])) + 1


def persistence(days):
    """How well one day foretells the next."""
    odd = days - days.mean()
    return float(jnp.mean(odd[1:] * odd[:-1]) / jnp.mean(odd**2))


def storms(days, above):
    is_peak = (days > jnp.roll(days, 1, axis=1)) & (days > jnp.roll(days, -1, axis=1))
    return int(jnp.sum(is_peak & (days > above)))


def skew(days):
    odd = (days - days.mean()) / days.std()
    return float(jnp.mean(odd**3))


def calm_days(days):
    return int(jnp.sum(energy(days) < 9))


def report(days):
    settled = days[10:]
    print(f"mean {float(settled.mean()):.3f}")
    print(f"energy on the last day {float(energy(days)[-1]):.3f}")
    print(f"strongest wave {strongest_wave(settled)}")
    print(f"persistence {persistence(settled):.3f}")
    print(f"skew {skew(settled):.3f}")
    print(f"calm days {calm_days(settled)}")
    print(f"storms {storms(settled, 9.0)}")
