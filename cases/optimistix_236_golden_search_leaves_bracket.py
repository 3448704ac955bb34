# /// script
# dependencies = ["jax", "optimistix"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
# constraint-dependencies = ["jax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/optimistix/issues/236"
# tags = ["spurious-error"]
# apis = ["optimistix.GoldenSearch"]
# trigger = "ordinary"
# upstream = "fix merged"
# fix = "https://github.com/patrick-kidger/optimistix/pull/237"
# reported = ["jax==0.11.0", "optimistix==0.1.0"]
#
# [tool.jaxbugs.scenarios.test_bracket_away_from_zero]
# role = "bug"
# requires = "optimistix>=0.0.11"
# known_failures = [
#   { raises = "AssertionError", match = 'the search ended outside its bracket, at' },
# ]
#
# [tool.jaxbugs.scenarios.test_bracket_from_zero]
# role = "control"
# requires = "optimistix>=0.0.11"
# ///
"""`GoldenSearch` leaves a bracket that lies away from zero, and never finds the minimum in it.

Its first inner point is an offset that was not added to the lower end. The solve runs out of steps,
which is an error unless `throw=False`. The minimum of (y - 13) ** 2 on [10, 20] is at 13.
"""

import jax.numpy as jnp
import optimistix as optx


def check_minimum(lower):
    solution = optx.minimise(
        lambda y, args: (y - 13) ** 2,
        optx.GoldenSearch(rtol=1e-3, atol=1e-3),
        jnp.array(15.0),
        options={"lower": lower, "upper": 20.0},
        max_steps=40,
        throw=False,
    )
    got = float(solution.value)
    assert lower <= got <= 20, f"the search ended outside its bracket, at {got}"
    assert abs(got - 13) < 0.1, f"the minimum was put at {got}, not 13"


def test_bracket_away_from_zero():
    check_minimum(lower=10.0)


def test_bracket_from_zero():
    check_minimum(lower=0.0)


if __name__ == "__main__":
    test_bracket_away_from_zero()
