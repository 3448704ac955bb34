"""Trains a small convolutional classifier in mixed precision. Fails as jax_31592 does."""

import time
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np


@dataclass(frozen=True)
class Settings:
    clips: int = 16
    samples: int = 64
    filters: int = 8
    width: int = 5
    classes: int = 4
    rate: float = 0.05
    epochs: int = 3


def make_clips(settings, seed):
    generator = np.random.default_rng(seed)
    labels = generator.integers(settings.classes, size=settings.clips)
    waves = np.sin(np.outer(labels + 1, np.linspace(0, 6, settings.samples)))
    noisy = waves + 0.1 * generator.normal(size=waves.shape)
    return noisy[:, None, :].astype(np.float32), labels


def make_weights(settings, seed):
    generator = np.random.default_rng(seed)
    taps = generator.normal(size=(settings.filters, 1, settings.width))
    head = generator.normal(size=(settings.filters, settings.classes))
    return {"taps": jnp.asarray(taps / 4), "head": jnp.asarray(head / 4)}


def logits(weights, clips):
    signal = clips.astype(jnp.bfloat16)
    taps = weights["taps"].astype(jnp.bfloat16)
    features = jax.lax.conv(signal, taps, (1,), "SAME", preferred_element_type=jnp.float32)
    pooled = jax.nn.relu(features).mean(axis=-1)
    return pooled @ weights["head"]


def loss(weights, clips, labels):
    scores = jax.nn.log_softmax(logits(weights, clips))
    return -jnp.take_along_axis(scores, labels[:, None], axis=1).mean()


def accuracy(weights, clips, labels):
    return float(np.mean(np.argmax(logits(weights, clips), axis=1) == labels))


def train(settings):
    clips, labels = make_clips(settings, seed=0)
    weights = make_weights(settings, seed=1)
    print("before:", accuracy(weights, clips, labels))
    started = time.monotonic()
    for epoch in range(settings.epochs):
        value, slopes = jax.jit(jax.value_and_grad(loss))(weights, clips, labels)
        weights = jax.tree.map(lambda w, g: w - settings.rate * g, weights, slopes)
        print(f"epoch {epoch}: {value:.3f} after {time.monotonic() - started:.1f} s")
    return weights


if __name__ == "__main__":
    trained = train(Settings())
    print("after:", accuracy(trained, *make_clips(Settings(), seed=2)))
