"""Scores each day of some pressure gauges by how oddly it is shaped."""

import jax
import jax.numpy as jnp
import numpy as np

HOURS = 24
COMPONENTS = 3


def readings(gauges, days):
    """A few gauges are stuck, and show the same pressure all day."""
    rng = np.random.default_rng(5)
    hours = np.arange(HOURS) * 2 * np.pi / HOURS
    level = rng.uniform(60, 100, (gauges, 1, 1))
    tide = rng.uniform(4, 9, (gauges, days, 1)) * np.sin(hours + rng.normal(0, 0.3, (gauges, 1, 1)))
    values = level + tide + rng.normal(0, 0.8, (gauges, days, HOURS))
    values[::10] = level[::10] + rng.normal(0, 1e-4, values[::10].shape)
    return values.astype(np.float32)


def despike(day):
    before, after = jnp.roll(day, 1), jnp.roll(day, -1)
    return jnp.median(jnp.stack([before, day, after]), axis=0)


@jax.jit
def shapes(values):
    cleaned = jax.vmap(despike)(values.reshape(-1, HOURS))
    return jax.nn.standardize(cleaned, axis=-1)


@jax.jit
def usual_shapes(rows):
    """The leading principal components, by subspace iteration."""
    covariance = rows.T @ rows / len(rows)

    def improve(_, basis):
        return jnp.linalg.qr(covariance @ basis)[0]

    return jax.lax.fori_loop(0, 30, improve, jnp.eye(HOURS, COMPONENTS))


@jax.jit
def oddness(rows, basis):
    rest = rows - rows @ basis @ basis.T
    return jnp.sqrt(jnp.mean(rest**2, axis=1))


def running_mean(scores, days):
    kernel = jnp.ones(days) / days
    return jax.vmap(lambda row: jnp.convolve(row, kernel, mode="valid"))(scores)


def threshold(scores):
    low, high = jnp.percentile(scores, jnp.array([25, 75]))
    return high + 1.5 * (high - low)


def alarms(scores):
    weekly = running_mean(scores, 7)
    return jnp.any(weekly > threshold(weekly), axis=1)


def daily_range(values):
    return jnp.ptp(jnp.asarray(values), axis=-1).mean(axis=1)


def drift(values):
    """Each gauge's change a day, by least squares."""
    daily = jnp.asarray(values).mean(axis=-1)
    days = jnp.arange(daily.shape[1]) - (daily.shape[1] - 1) / 2
    centred = daily - daily.mean(axis=1, keepdims=True)
    return centred @ days / jnp.sum(days**2)


def report(values, scores):
    print(f"typical range {float(jnp.median(daily_range(values))):.1f}")
    print(f"largest drift {float(jnp.abs(drift(values)).max()):.3f}")
    print(f"typical oddness {float(jnp.median(scores)):.2f}")
    print(f"gauges with an alarm {int(alarms(scores).sum())}")


def validate(values):
    if values.ndim != 3 or values.shape[-1] != HOURS:
        raise ValueError(f"expected gauges, days and {HOURS} hours, not {values.shape}")
    if not np.isfinite(values).all():
        raise ValueError("some readings are missing")
    return values


def main():
    values = validate(readings(gauges=50, days=60))
    rows = shapes(values)
    scores = oddness(rows, usual_shapes(rows)).reshape(values.shape[:2])
    report(values, scores)


if __name__ == "__main__":
    main()
