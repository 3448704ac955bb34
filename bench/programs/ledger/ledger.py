"""Reads a made-up ledger, and prints what dormant accounts cost."""

import jax
import jax.numpy as jnp
import numpy as np

ACCOUNTS = 400
MONTHS = 36
FEE = 2.5


def movements():
    """In whole hundreds, by account and month. Most months have none."""
    rng = np.random.default_rng(8)
    amounts = rng.integers(-2, 4, (ACCOUNTS, MONTHS))
    return (amounts * (rng.uniform(size=amounts.shape) < 0.2)).astype(np.int32)


def interest_rates():
    months = np.arange(MONTHS)
    return np.float32(0.002 + 0.001 * np.sin(months / 6))


def is_opened(amounts):
    """True from an account's first movement on."""
    return jnp.cumsum(amounts, axis=1, dtype=bool)


def months_idle(amounts):
    def step(idle, moved):
        idle = jnp.where(moved, 0, idle + 1)
        return idle, idle

    return jax.lax.scan(step, jnp.zeros(len(amounts), jnp.int32), amounts.T != 0)[1].T


def balances(amounts, fees, rates):
    def step(balance, month):
        amount, fee, rate = month
        overdraft = jnp.where(balance < 0, 5.0, 1.0)
        balance = balance * (1 + overdraft * rate) + 100 * amount - fee
        return balance, balance

    return jax.lax.scan(step, jnp.zeros(len(amounts)), (amounts.T, fees.T, rates))[1].T


@jax.jit
def close_the_books(amounts, rates):
    opened = is_opened(amounts)
    dormant = opened & (months_idle(amounts) >= 6)
    fees = FEE * opened + 2 * FEE * dormant
    return {
        "opened": opened,
        "dormant": dormant,
        "fees": fees,
        "balances": balances(amounts, fees, rates),
    }


def by_year(table):
    return table.reshape(len(table), -1, 12).sum(axis=(0, 2))


def gini(values):
    ordered = jnp.sort(jnp.maximum(values, 0))
    ranks = 2 * jnp.arange(1, len(ordered) + 1) - len(ordered) - 1
    return float(jnp.sum(ranks * ordered) / (len(ordered) * ordered.sum()))


def at_risk(books):
    last = books["balances"][:, -1]
    return float(-jnp.sum(jnp.where(books["dormant"][:, -1], jnp.minimum(last, 0), 0)))


def bands(values):
    counts, edges = np.histogram(values, [-np.inf, 0, 250, 500, 1000, np.inf])
    return [f"from {low:.0f}: {count}" for low, count in zip(edges[:-1], counts, strict=True)]


def ever_overdrawn(books):
    return int(jnp.sum(jnp.any(books["balances"] < 0, axis=1)))


def report(books):
    for year, fees in enumerate(by_year(books["fees"])):
        print(f"year {year + 1}: fees {float(fees):.0f}")
    print(f"open at the end {int(books['opened'][:, -1].sum())}")
    print(f"dormant at the end {int(books['dormant'][:, -1].sum())}")
    print(f"debt at risk {at_risk(books):.0f}")
    print(f"ever overdrawn {ever_overdrawn(books)}")
    print(f"inequality {gini(books['balances'][:, -1]):.2f}")
    for band in bands(np.asarray(books["balances"][:, -1])):
        print(band)


def main():
    report(close_the_books(movements(), interest_rates()))


if __name__ == "__main__":
    main()
