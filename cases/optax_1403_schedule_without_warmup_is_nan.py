# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-02-05T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1403"
# tags = ["silent-wrong"]
# apis = ["optax.linear_onecycle_schedule", "optax.cosine_onecycle_schedule"]
# marks = ["argument pct_start == 0"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1425"
# reported = ["jax==0.9.0", "optax==0.2.6"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_no_warmup]
# role = "bug"
# known_failures = [
#   { when = "optax<0.2.7", raises = "AssertionError", match = 'the rate at step 5 is nan' },
# ]
#
# [tool.jaxbugs.scenarios.test_some_warmup]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_plain_cosine_decay]
# role = "workaround"
# ///
"""A one-cycle schedule with no warm-up gives a learning rate of NaN at every step.

Its first piece has no length, and `piecewise_interpolate_schedule` divides by that length. Halfway
down a cosine from 1 to nearly 0, the rate should be 0.5.
"""

import optax


def check_halfway(schedule, step):
    rate = float(schedule(step))
    assert abs(rate - 0.5) < 1e-3, f"the rate at step {step} is {rate}, not 0.5"


def test_no_warmup():
    check_halfway(optax.cosine_onecycle_schedule(10, 1.0, pct_start=0), 5)


def test_some_warmup():
    check_halfway(optax.cosine_onecycle_schedule(10, 1.0, pct_start=0.2), 6)


def test_plain_cosine_decay():
    check_halfway(optax.cosine_decay_schedule(1.0, 10), 5)


if __name__ == "__main__":
    test_no_warmup()
