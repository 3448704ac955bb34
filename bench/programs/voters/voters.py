"""Voters on a ring copy their neighbours. Prints how fast opinions die out."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

VOTERS = 170
OPINIONS = 6
TOWNS = 64


def first_opinions():
    return np.random.default_rng(3).integers(0, OPINIONS, (TOWNS, VOTERS)).astype(np.uint8)


def stubbornness():
    """The voters at the far end of the ring seldom give in."""
    return np.linspace(0.0, 0.9, VOTERS, dtype=np.float32)


def pick_voter(key):
    return jax.random.randint(key, (), 0, VOTERS, jnp.uint8)


def pick_neighbour(key, voter):
    side = jnp.where(jax.random.bernoulli(key), 1, -1)
    return (voter.astype(jnp.int32) + side) % VOTERS


def talk(opinions, key, stubborn):
    who, whom, whether = jax.random.split(key, 3)
    voter = pick_voter(who)
    heard = opinions[pick_neighbour(whom, voter)]
    gives_in = jax.random.uniform(whether) > stubborn[voter]
    return lax.cond(gives_in, lambda: opinions.at[voter].set(heard), lambda: opinions)


@functools.partial(jax.jit, static_argnames="talks", donate_argnames="towns")
def season(towns, key, stubborn, talks):
    def in_town(opinions, key):
        def step(opinions, key):
            return talk(opinions, key, stubborn), None

        return lax.scan(step, opinions, jax.random.split(key, talks))[0]

    return jax.vmap(in_town)(towns, jax.random.split(key, len(towns)))


def borders(towns):
    """The share of neighbours who disagree, in each half of the ring."""
    disagree = towns != jnp.roll(towns, 1, axis=1)
    return disagree.reshape(len(towns), 2, -1).mean(axis=(0, 2))


def shares(towns):
    return jax.nn.one_hot(towns, OPINIONS).mean(axis=1)


def entropy(towns):
    held = shares(towns)
    return float(jnp.mean(jnp.sum(jax.scipy.special.entr(held), axis=1)))


def largest_party(towns):
    return float(shares(towns).max(axis=1).mean())


def decay(history):
    """The exponent of a power law through the borders of each season."""
    seasons = np.log(np.arange(1, len(history) + 1))
    return np.polyfit(seasons, np.log(history), 1)[0]


def survivors(towns):
    """How many opinions a town still has."""
    return float(jnp.sum(shares(towns) > 0, axis=1).mean())


def report(number, towns):
    near, far = borders(towns)
    print(f"season {number}: borders {float(near):.3f} and {float(far):.3f}")


def main():
    towns, stubborn = jnp.asarray(first_opinions()), stubbornness()
    key, history = jax.random.key(0), []
    for number in range(6):
        towns = season(towns, jax.random.fold_in(key, number), stubborn, talks=500)
        history.append(float(borders(towns).mean()))
        report(number, towns)
    print(f"entropy {entropy(towns):.2f}")
    print(f"opinions left {survivors(towns):.2f}")
    print(f"largest party {largest_party(towns):.2f}")
    print(f"decay {decay(history):.2f}")


if __name__ == "__main__":
    main()
