# /// script
# dependencies = ["jax", "equinox"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
# constraint-dependencies = ["equinox==0.11.5"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/832"
# tags = ["silent-wrong"]
# apis = ["equinox.Module"]
# marks = ["uses __post_init__", "uses super"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/dae889d7b5b1"
# reported = ["jax==0.4.31", "equinox==0.11.5"]
#
# [tool.jaxbugs.scenarios.test_through_an_empty_class]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_through_an_empty_class.known_failures]]
# when = "equinox>=0.11.0,<0.11.6"
# raises = "AssertionError"
# match = 'only these ran: left, base'
#
# [tool.jaxbugs.scenarios.test_without_the_empty_class]
# role = "control"
# ///
"""A module with two bases can skip the `__post_init__` of the second.

A class that only inherits `__post_init__` is given a copy of it, which cuts the chain of `super()`
calls short. Each class's own method should run once, in method resolution order.
"""

import equinox as eqx


def check_order(with_empty_class):
    ran = []

    class Base(eqx.Module):
        def __post_init__(self):
            ran.append("base")

    class Empty(Base):
        pass

    class Left(Empty if with_empty_class else Base):
        def __post_init__(self):
            ran.append("left")
            super().__post_init__()

    class Right(Base):
        def __post_init__(self):
            ran.append("right")
            super().__post_init__()

    class Both(Left, Right):
        pass

    Both()
    assert ran == ["left", "right", "base"], f"only these ran: {', '.join(ran)}"


def test_through_an_empty_class():
    check_order(with_empty_class=True)


def test_without_the_empty_class():
    check_order(with_empty_class=False)


if __name__ == "__main__":
    test_through_an_empty_class()
