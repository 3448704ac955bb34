"""Trains a classifier of three spirals with flax and optax."""

import argparse
import json

import jax
import jax.numpy as jnp
import optax
from data import batches, spirals
from network import Classifier


def make_step(model, optimizer):
    def loss_of(params, points, labels):
        logits = model.apply(params, points)
        return optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean()

    @jax.jit
    def step(params, state, points, labels):
        loss, grads = jax.value_and_grad(loss_of)(params, points, labels)
        updates, state = optimizer.update(grads, state, params)
        return optax.apply_updates(params, updates), state, loss

    return step


def accuracy(model, params, points, labels):
    return float(jnp.mean(jnp.argmax(model.apply(params, points), axis=-1) == labels))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("config")
    with open(parser.parse_args().config) as file:
        config = json.load(file)

    points, labels = spirals(config["points"], seed=0)
    test_points, test_labels = spirals(300, seed=1)
    model = Classifier(tuple(config["widths"]), classes=3)
    params = model.init(jax.random.PRNGKey(config["seed"]), points[:1])
    schedule = optax.cosine_decay_schedule(config["rate"], config["steps"], alpha=0.1)
    optimizer = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(schedule))
    state = optimizer.init(params)
    step = make_step(model, optimizer)

    stream = batches(points, labels, config["batch"])
    for n in range(config["steps"]):
        params, state, loss = step(params, state, *next(stream))
        if n % 500 == 0:
            print(f"step {n}: loss {float(loss):.3f}")
    print(f"accuracy {accuracy(model, params, test_points, test_labels):.2f}")


if __name__ == "__main__":
    main()
