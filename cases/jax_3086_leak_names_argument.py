# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2024-10-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/3086"
# tags = ["tracer-leak", "error-message"]
# apis = ["jax.checking_leaks", "jax.check_tracer_leaks"]
# marks = ["uses vmap"]
# trigger = "ordinary"
# upstream = "intended"
#
# [tool.jaxbugs.scenarios.test_jit_leak_names_the_argument]
# role = "bug"
# controls = ["test_jit_leak_is_detected"]
# known_failures = [
#   { when = "jax<0.4.36", raises = "AssertionError", match = 'the error does not name' },
# ]
#
# [tool.jaxbugs.scenarios.test_jit_leak_is_detected]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_vmap_leak_names_the_argument]
# role = "bug"
# controls = ["test_vmap_leak_is_detected"]
# known_failures = [{ raises = "AssertionError", match = 'the error does not name' }]
#
# [tool.jaxbugs.scenarios.test_vmap_leak_is_detected]
# role = "control"
# ///
"""The leak checker does not say which argument a leaked tracer came from.

A function appends one field of its argument to a global list. The checker's error should name the
function, the argument and the field. Under jit it does from jax 0.4.36 on. Under vmap it gives only
the caller's line and a chain of object ids. The report asked for easier debugging, and a maintainer
closed it as done once the checker existed. The wording that this case asks for is its own.
"""

import jax
import numpy as np

HISTORY = []


def apply_layer(params):
    HISTORY.append(params["layer"]["weight"])
    return params["layer"]["bias"]


def leak_message(transformation):
    params = {"layer": {"bias": np.zeros(2), "weight": np.ones(2)}}
    try:
        with jax.checking_leaks():
            transformation(apply_layer)(params)
    except Exception as error:
        if "Leaked trace" not in str(error):
            raise
        return str(error)
    raise AssertionError("the checker missed the leak")


def check_names_the_argument(message):
    names = ["apply_layer", "params['layer']['weight']"]
    missing = [name for name in names if name not in message]
    assert not missing, f"the error does not name {' or '.join(missing)}"


def test_jit_leak_names_the_argument():
    check_names_the_argument(leak_message(jax.jit))


def test_jit_leak_is_detected():
    assert "float32[2]" in leak_message(jax.jit), "the error does not give the tracer's type"


def test_vmap_leak_names_the_argument():
    check_names_the_argument(leak_message(jax.vmap))


def test_vmap_leak_is_detected():
    assert "float32[]" in leak_message(jax.vmap), "the error does not give the tracer's type"


if __name__ == "__main__":
    test_jit_leak_names_the_argument()
