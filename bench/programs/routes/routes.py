"""Learns how travellers weigh price and time, where not every route is open to each."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import logsumexp

ROUTES = 5
TRAVELLERS = 600
TRUE_WEIGHTS = np.float32([-1.2, -0.7, 0.5])
# The survey's code for a route that was not offered.
MISSING = -999.0


def questionnaire(seed):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(TRAVELLERS, ROUTES, 3)).astype(np.float32)
    is_open = rng.uniform(size=(TRAVELLERS, ROUTES)) < 0.8
    is_open[:, 0] = True
    liking = features @ TRUE_WEIGHTS + rng.gumbel(size=is_open.shape)
    choices = np.argmax(np.where(is_open, liking, -np.inf), axis=1)
    features[~is_open, 0] = MISSING
    return {"features": features, "is_open": is_open, "choices": choices.astype(np.int32)}


def utilities(params, features):
    return features @ params["weights"] + params["bias"]


def log_likelihood(params, data):
    liking = utilities(params, data["features"])
    total = logsumexp(liking, axis=1, where=data["is_open"])
    chosen = jnp.take_along_axis(liking, data["choices"][:, None], axis=1)[:, 0]
    return jnp.mean(chosen - total)


def loss(params, data):
    return -log_likelihood(params, data) + 1e-3 * jnp.sum(params["bias"] ** 2)


def adam_start(params):
    zeros = jax.tree.map(jnp.zeros_like, params)
    return {"mean": zeros, "square": zeros, "count": jnp.zeros(())}


def adam(state, grads, rate=0.01):
    count = state["count"] + 1
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, state["mean"], grads)
    square = jax.tree.map(lambda s, g: 0.99 * s + 0.01 * g**2, state["square"], grads)

    def change(m, s):
        return -rate * (m / (1 - 0.9**count)) / (jnp.sqrt(s / (1 - 0.99**count)) + 1e-3)

    return jax.tree.map(change, mean, square), {"mean": mean, "square": square, "count": count}


@jax.jit
def train_step(params, state, data):
    value, grads = jax.value_and_grad(loss)(params, data)
    changes, state = adam(state, grads)
    return jax.tree.map(jnp.add, params, changes), state, value


def hit_rate(params, data):
    liking = jnp.where(data["is_open"], utilities(params, data["features"]), -jnp.inf)
    return float(jnp.mean(jnp.argmax(liking, axis=1) == data["choices"]))


def value_of_time(params):
    price, time, _ = params["weights"]
    return float(time / price)


def shares(params, data):
    liking = jnp.where(data["is_open"], utilities(params, data["features"]), -jnp.inf)
    return np.asarray(jax.nn.softmax(liking, axis=1).mean(axis=0))


def chance_rate(data):
    return float(jnp.mean(1 / jnp.sum(data["is_open"], axis=1)))


def train(data, steps):
    params = {"weights": jnp.zeros(3), "bias": jnp.zeros(ROUTES)}
    state = adam_start(params)
    for step in range(steps):
        params, state, value = train_step(params, state, data)
        if step % 250 == 0:
            print(f"step {step}: loss {float(value):.3f}")
    return params


def main():
    training, held_out = questionnaire(0), questionnaire(1)
    params = train(training, 1000)
    print(f"hit rate {hit_rate(params, held_out):.2f}")
    print(f"by chance {chance_rate(held_out):.2f}")
    print(f"value of time {value_of_time(params):.2f}")
    for route, share in enumerate(shares(params, held_out)):
        print(f"route {route}: share {share:.2f}")


if __name__ == "__main__":
    main()
