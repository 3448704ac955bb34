# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/issues/2062"
# tags = ["tracer-leak"]
# apis = ["numpyro.infer.inspect.get_model_relations"]
# marks = ["uses autoguide"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.7.1", "numpyro==0.19.0"]
#
# [tool.jaxbugs.scenarios.test_after_inspecting_the_guide]
# role = "bug"
# known_failures = [
#   { raises = "UnexpectedTracerError", via = 'numpyro/infer/autoguide' },
# ]
#
# [tool.jaxbugs.scenarios.test_after_inspecting_the_model]
# role = "control"
# ///
"""An autoguide is unusable after `get_model_relations` has inspected it.

The guide sets itself up on its first call. When that call is the inspection's abstract one, it
keeps tracers, and running it afterwards raises UnexpectedTracerError. It should draw a sample.
"""

import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro import handlers
from numpyro.infer.autoguide import AutoNormal
from numpyro.infer.inspect import get_model_relations


def model():
    numpyro.sample("z", dist.Normal(0.0, 1.0))


def check_guide_samples(guide):
    z = handlers.trace(handlers.seed(guide, 0)).get_trace()["z"]["value"]
    assert np.isfinite(float(z)), f"the guide drew {z}, which is outside the support"


def test_after_inspecting_the_guide():
    guide = AutoNormal(model)
    get_model_relations(guide)
    check_guide_samples(guide)


def test_after_inspecting_the_model():
    guide = AutoNormal(model)
    get_model_relations(model)
    check_guide_samples(guide)


if __name__ == "__main__":
    test_after_inspecting_the_guide()
