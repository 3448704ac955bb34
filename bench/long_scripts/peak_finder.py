"""Finds the peaks of a spectrum, with JAX's index checks on. Fails as jax_22806 does."""

import json
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import checkify

CENTRES = [12, 30, 47]
CHANNELS = 64


class Peaks(NamedTuple):
    places: jax.Array
    heights: jax.Array


def spectrum(centres, width=2.0):
    channels = np.arange(CHANNELS, dtype=np.float32)
    counts = np.full(CHANNELS, 0.05, np.float32)
    for centre in centres:
        counts += np.exp(-(((channels - centre) / width) ** 2))
    return counts


def smoothed(counts, window):
    kernel = jnp.ones(window) / window
    return jnp.convolve(counts, kernel, mode="same")


def is_peak(counts, floor):
    rises = counts > jnp.roll(counts, 1)
    falls = counts > jnp.roll(counts, -1)
    return rises & falls & (counts > floor)


@partial(jax.jit, static_argnames="expected")
def find_peaks(counts, expected):
    level = smoothed(counts - counts.min(), window=3)
    (places,) = jnp.nonzero(is_peak(level, floor=0.3), size=expected)
    return Peaks(places, level[places])


def checked(function):
    def call(*arguments):
        error, result = checkify.checkify(function, errors=checkify.index_checks)(*arguments)
        error.throw()
        return result

    return call


def describe(peaks):
    rows = zip(peaks.places.tolist(), peaks.heights.tolist(), strict=True)
    return json.dumps([{"channel": place, "height": round(height, 2)} for place, height in rows])


counts = spectrum(CENTRES)
print("total counts:", counts.sum())
search = checked(partial(find_peaks, expected=len(CENTRES)))
print(describe(search(counts)))
