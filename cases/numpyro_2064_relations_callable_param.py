# /// script
# dependencies = ["jax", "numpyro", "scipy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/issues/2064"
# tags = ["internal-exception"]
# apis = ["numpyro.infer.inspect.get_model_relations"]
# marks = ["uses param"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/commit/cd363d348e2b"
# reported = ["jax==0.7.1", "numpyro==0.19.0"]
#
# [tool.jaxbugs.scenarios.test_callable_initial_value]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_callable_initial_value.known_failures]]
# when = "numpyro<0.20.0"
# raises = "TypeError"
# match = '<class .function.>.* is not a valid JAX type'
# via = 'get_model_relations'
#
# [tool.jaxbugs.scenarios.test_constant_initial_value]
# role = "control"
# ///
"""`get_model_relations` raises TypeError for a parameter with a callable initial value.

The callable is left in a trace that JAX is then asked to treat as arrays. The result should list
the parameter as an input of the site that uses it.
"""

import numpyro
import numpyro.distributions as dist
from numpyro.infer.inspect import get_model_relations


def check_relations(initial_value):
    def model():
        numpyro.sample("x", dist.Normal(numpyro.param("mean", initial_value), 1.0))

    got = get_model_relations(model)["sample_param"]
    assert got == {"x": ["mean"]}, f"parameters by site are {got}, but x depends on mean"


def test_callable_initial_value():
    check_relations(lambda key: 0.5)


def test_constant_initial_value():
    check_relations(0.5)


if __name__ == "__main__":
    test_callable_initial_value()
