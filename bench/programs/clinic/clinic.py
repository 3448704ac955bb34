"""Patients queue for two doctors. Estimates their wait, with antithetic draws."""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.scipy import stats


@dataclasses.dataclass(frozen=True)
class Clinic:
    minutes_between: float = 6.0
    minutes_a_visit: float = 10.0
    visit_spread: float = 0.4
    doctors: int = 2
    patients: int = 80


def uniforms(days, patients):
    draws = np.random.default_rng(11).uniform(0.001, 0.999, (days // 2, 2, patients))
    return np.concatenate([draws, 1 - draws]).astype(np.float32)


def arrival_times(clinic, draws):
    gaps = stats.expon.ppf(draws, scale=clinic.minutes_between)
    return jnp.cumsum(gaps)


def visit_lengths(clinic, draws):
    centre = np.log(clinic.minutes_a_visit) - clinic.visit_spread**2 / 2
    return jnp.exp(stats.norm.ppf(draws, centre, clinic.visit_spread))


def serve(free_at, patient):
    arrival, length = patient
    doctor = jnp.argmin(free_at)
    start = jnp.maximum(arrival, free_at[doctor])
    return free_at.at[doctor].set(start + length), start - arrival


def one_day(clinic, draws):
    arrivals = arrival_times(clinic, draws[0])
    lengths = visit_lengths(clinic, draws[1])
    free_at, waits = lax.scan(serve, jnp.zeros(clinic.doctors), (arrivals, lengths))
    closing = jnp.max(free_at)
    return {
        "wait": waits.mean(),
        "longest": waits.max(),
        "closing": closing,
        "busy": lengths.sum() / (clinic.doctors * closing),
    }


def simulate(clinic, draws):
    return jax.jit(jax.vmap(lambda day: one_day(clinic, day)))(draws)


def standard_error(values):
    half = len(values) // 2
    pairs = (values[:half] + values[half:]) / 2
    return float(pairs.std() / np.sqrt(half))


def cost(clinic, days):
    salaries = 2.0 * clinic.doctors * days["closing"].mean()
    goodwill = 0.5 * clinic.patients * days["wait"].mean()
    return float(salaries + goodwill)


def overtime(days, hours=8):
    return float(jnp.mean(days["closing"] > 60 * hours))


def report(clinic, days):
    wait, error = float(days["wait"].mean()), standard_error(days["wait"])
    print(f"{clinic.doctors} doctors:")
    print(f"  mean wait {wait:.1f}, give or take {error:.1f}")
    print(f"  longest wait on a bad day {float(jnp.quantile(days['longest'], 0.9)):.0f}")
    print(f"  share of the day busy {float(days['busy'].mean()):.2f}")
    print(f"  cost {cost(clinic, days):.0f}")
    print(f"  days with overtime {overtime(days):.2f}")


def best_of(options):
    return min(options, key=lambda option: cost(*option))[0]


def main():
    base = Clinic()
    draws = uniforms(2000, base.patients)
    options = []
    for doctors in (2, 3):
        clinic = dataclasses.replace(base, doctors=doctors)
        days = simulate(clinic, draws)
        report(clinic, days)
        options.append((clinic, days))
    print(f"hire {best_of(options).doctors}")


if __name__ == "__main__":
    main()
