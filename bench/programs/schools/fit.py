"""A hierarchical regression of test scores on hours of study, sampled with numpyro."""

import csv

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer import HMC, MCMC

SCHOOLS = 6
PUPILS = 20


def survey():
    """Each pupil's school, hours and score."""
    rng = np.random.default_rng(4)
    school = np.repeat(np.arange(SCHOOLS), PUPILS)
    hours = rng.gamma(4, 1, len(school))
    level = rng.normal(0, 0.7, SCHOOLS)
    score = level[school] + 0.4 * hours + rng.normal(0, 0.5, len(school))
    return school.astype(np.int32), standardised(hours), standardised(score)


def standardised(values):
    return ((values - values.mean()) / values.std()).astype(np.float32)


def model(school, hours, score=None):
    spread = numpyro.sample("spread", dist.HalfNormal(1.0))
    slope = numpyro.sample("slope", dist.Normal(0.0, 1.0))
    noise = numpyro.sample("noise", dist.HalfNormal(1.0))
    with numpyro.plate("schools", SCHOOLS):
        offset = numpyro.sample("offset", dist.Normal(0.0, 1.0))
    mean = spread * offset[school] + slope * hours
    with numpyro.plate("pupils", len(school)):
        numpyro.sample("score", dist.Normal(mean, noise), obs=score)


def sample(key, school, hours, score):
    kernel = HMC(
        model,
        step_size=0.02,
        num_steps=8,
        trajectory_length=None,
        adapt_step_size=False,
        adapt_mass_matrix=False,
    )
    chain = MCMC(kernel, num_warmup=200, num_samples=800, progress_bar=False)
    chain.run(key, school, hours, score)
    return chain.get_samples()


def interval(draws, mass=0.9):
    """The narrowest interval with that share of the draws."""
    ordered = np.sort(np.asarray(draws))
    inside = int(mass * len(ordered))
    start = np.argmin(ordered[inside:] - ordered[:-inside])
    return ordered[start], ordered[start + inside]


def autocorrelation(draws, lag):
    centred = draws - draws.mean()
    return float(jnp.sum(centred[lag:] * centred[:-lag]) / jnp.sum(centred**2))


def explained(draws, school, hours, score):
    levels = draws["spread"][:, None] * draws["offset"]
    means = levels[:, school] + draws["slope"][:, None] * hours
    return float(1 - jnp.var(score - means.mean(axis=0)) / jnp.var(score))


def summarise(draws):
    rows = []
    for name in ("slope", "spread", "noise"):
        low, high = interval(draws[name])
        rows.append(
            {
                "name": name,
                "mean": f"{float(draws[name].mean()):.3f}",
                "low": f"{low:.3f}",
                "high": f"{high:.3f}",
                "lag 5": f"{autocorrelation(draws[name], 5):.2f}",
            }
        )
    return rows


def main():
    data = survey()
    draws = sample(jax.random.PRNGKey(0), *data)
    rows = summarise(draws)
    with open("posterior.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    print(f"explained {explained(draws, *data):.2f}")


if __name__ == "__main__":
    main()
