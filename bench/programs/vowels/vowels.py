"""Tells three made-up vowels apart by their cepstra."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.fft import dctn

RATE = 8000
FRAME = 256
BANDS = 20
KEPT = 8
FORMANTS = [(700, 1200), (300, 2300), (450, 850)]


def speak(vowel, rng):
    time = np.arange(8 * FRAME) / RATE
    pitch = rng.uniform(100, 180)
    sound = rng.normal(0, 0.4, len(time))
    for harmonic in np.arange(1, 25) * pitch:
        loudness = sum(np.exp(-(((harmonic - f) / 150) ** 2)) for f in FORMANTS[vowel])
        sound += loudness * np.sin(2 * np.pi * harmonic * time + rng.uniform(0, 6))
    return sound


def recordings(count, seed):
    rng = np.random.default_rng(seed)
    vowels = rng.integers(0, len(FORMANTS), count)
    return np.float32([speak(vowel, rng) for vowel in vowels]), vowels


def filter_bank():
    mels = np.linspace(0, 2595 * np.log10(1 + RATE / 1400), BANDS + 2)
    edges = 700 * (10 ** (mels / 2595) - 1)
    hertz = np.fft.rfftfreq(FRAME, 1 / RATE)[:, None]
    rising = (hertz - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - hertz) / (edges[2:] - edges[1:-1])
    return np.float32(np.maximum(0, np.minimum(rising, falling)))


def frames(sound):
    emphasised = sound - 0.95 * jnp.roll(sound, 1)
    return emphasised.reshape(-1, FRAME) * jnp.hanning(FRAME)


def log_spectrum(sound, bank):
    power = jnp.abs(jnp.fft.rfft(frames(sound))) ** 2
    return jnp.log(power @ bank + 1e-3)


def cepstrum(spectrum):
    return dctn(spectrum, s=[BANDS], norm="ortho")[:, 1 : KEPT + 1]


@jax.jit
def features(sounds, bank):
    def of_one(sound):
        return cepstrum(log_spectrum(sound, bank)).mean(axis=0)

    return jax.vmap(of_one)(sounds)


def fit(points, vowels):
    """The means and the shared precision of a linear discriminant."""
    members = jax.nn.one_hot(vowels, len(FORMANTS))
    means = members.T @ points / members.sum(axis=0)[:, None]
    rest = points - members @ means
    return means, jnp.linalg.inv(rest.T @ rest / len(points) + 1e-2 * jnp.eye(KEPT))


def distances(model, points):
    means, precision = model
    apart = points[:, None] - means
    return jnp.einsum("nkd,de,nke->nk", apart, precision, apart)


def margin(found, vowels):
    own = jnp.take_along_axis(found, jnp.asarray(vowels)[:, None], axis=1)[:, 0]
    others = jnp.where(jax.nn.one_hot(vowels, len(FORMANTS)) > 0, jnp.inf, found)
    return float(jnp.median(others.min(axis=1) - own))


def confusions(found, vowels):
    """By spoken vowel, how often each was heard."""
    table = np.zeros((len(FORMANTS), len(FORMANTS)), int)
    np.add.at(table, (vowels, np.asarray(found.argmin(axis=1))), 1)
    return table.tolist()


def main():
    bank = filter_bank()
    sounds, vowels = recordings(150, seed=0)
    model = fit(features(sounds, bank), vowels)
    sounds, vowels = recordings(90, seed=1)
    found = distances(model, features(sounds, bank))
    print(f"right {float(jnp.mean(found.argmin(axis=1) == vowels)):.2f}")
    print(f"confusions {confusions(found, vowels)}")
    print(f"margin {margin(found, vowels):.1f}")


if __name__ == "__main__":
    main()
