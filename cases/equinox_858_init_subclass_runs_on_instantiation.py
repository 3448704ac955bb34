# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-19T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/858"
# tags = ["internal-exception", "regression"]
# apis = ["equinox.AbstractClassVar"]
# marks = ["uses __init_subclass__"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/804d82e0fe65"
# reported = ["jax==0.4.33", "equinox==0.11.7"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_base_with_init]
# role = "bug"
# requires = "equinox>=0.10.11"
#
# [[tool.jaxbugs.scenarios.test_base_with_init.known_failures]]
# when = "equinox>=0.11.6,<0.11.8"
# raises = "AttributeError"
# match = '_InitableModule. has no attribute'
#
# [tool.jaxbugs.scenarios.test_base_without_init]
# role = "control"
# requires = "equinox>=0.10.11"
# ///
"""A module cannot be made if its base has an `__init__` and a hook that reads a class variable.

The base files each subclass under its name. Making an instance runs `__init_subclass__` again, on a
hidden class that has no name. The registered class should give an instance.
"""

import equinox as eqx


class Layer(eqx.Module):
    name: eqx.AbstractClassVar[str]


def check_registry(base, registry):
    class Dense(base):
        name = "dense"

    assert isinstance(registry["dense"](), Dense)


def test_base_with_init():
    registry = {}

    class Registered(Layer):
        def __init__(self):
            pass

        def __init_subclass__(cls):
            registry.setdefault(cls.name, cls)

    check_registry(Registered, registry)


def test_base_without_init():
    registry = {}

    class Registered(Layer):
        def __init_subclass__(cls):
            registry.setdefault(cls.name, cls)

    check_registry(Registered, registry)


if __name__ == "__main__":
    test_base_with_init()
