"""Prices a year of electricity under three tariffs, outside jit."""

import jax
import jax.numpy as jnp
import numpy as np

DAYS = 365
TARIFFS = ("flat", "night", "market")
# The days on which the meter is read, and a price is fixed until the next.
READINGS = (0, 90, 181, 273)


def price_table():
    """Cents, by day and tariff."""
    rng = np.random.default_rng(9)
    winter = np.cos(2 * np.pi * np.arange(DAYS) / DAYS)
    flat = np.full(DAYS, 30.0)
    night = 27 + 2 * winter
    market = 24 + 9 * winter + np.cumsum(rng.normal(0, 0.3, DAYS))
    return jnp.asarray(np.stack([flat, night, market], axis=1), jnp.float32)


def households(count):
    rng = np.random.default_rng(10)
    return {
        "base": jnp.asarray(rng.gamma(6, 1.2, count), jnp.float32),
        "heating": jnp.asarray(rng.gamma(2, 3, count), jnp.float32),
        "tariff": jnp.asarray(rng.integers(0, len(TARIFFS), count), jnp.int8),
    }


def temperatures():
    days = jnp.arange(DAYS)
    return 10 - 11 * jnp.cos(2 * jnp.pi * (days - 15) / DAYS)


def usage(homes):
    cold = jax.nn.softplus(15 - temperatures()) / 10
    return homes["base"][:, None] + homes["heating"][:, None] * cold


def price_on(table, day, tariff):
    return table[day, tariff]


def bill(table, used, tariff):
    total = 0.0
    for start, end in zip(READINGS, [*READINGS[1:], DAYS], strict=True):
        total += used[start:end].sum() * price_on(table, start, tariff)
    return total / 100 + standing_charge(tariff)


def standing_charge(tariff):
    return jnp.array([60.0, 95.0, 120.0])[tariff]


def with_tax(amount):
    reduced = jnp.minimum(amount, 600.0)
    return amount + 0.05 * reduced + 0.2 * (amount - reduced)


def bills(table, homes):
    used = usage(homes)
    return jnp.stack([with_tax(bill(table, used[n], homes["tariff"][n])) for n in range(len(used))])


def savings(table, homes):
    """What each would save on the tariff that is best for it."""
    each = [
        bills(table, {**homes, "tariff": jnp.full_like(homes["tariff"], tariff)})
        for tariff in range(len(TARIFFS))
    ]
    return bills(table, homes) - jnp.min(jnp.stack(each), axis=0)


def peak_day(homes):
    demand = usage(homes).sum(axis=0)
    return int(jnp.argmax(demand)), float(demand.max())


def heating_share(homes):
    return float(1 - DAYS * homes["base"].sum() / usage(homes).sum())


def report(homes, paid, saved):
    for number, name in enumerate(TARIFFS):
        theirs = homes["tariff"] == number
        mean = float(paid.mean(where=theirs))
        print(f"{name}: {int(theirs.sum())} homes pay {mean:.0f}")
    print(f"should switch {int(jnp.sum(saved > 20))}")
    print(f"would save {float(saved.sum()):.0f}")
    print("peak on day {}: {:.0f} kWh".format(*peak_day(homes)))
    print(f"heating {heating_share(homes):.2f}")


def main():
    table, homes = price_table(), households(30)
    report(homes, bills(table, homes), savings(table, homes))


if __name__ == "__main__":
    main()
