import itertools
from contextlib import closing

import pytest
from hypothesis import settings

from support.local_index import LocalIndex
from support.project import Project, base_variables
from support.warm import WarmInterpreter

pytest_plugins = ["support.programs", "support.quick"]
collect_ignore = ["data"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--cold", action="store_true", help="start a new interpreter for each command")


@pytest.fixture(scope="session")
def warm(request):
    """Two take turns, so that a command and the next differ in hash seed as they do for users."""
    if request.config.getoption("--cold"):
        yield None
        return
    env = base_variables()
    with closing(WarmInterpreter(env)) as one, closing(WarmInterpreter(env)) as other:
        yield itertools.cycle([one, other])


@pytest.fixture
def index():
    """jax 0.5.0, 0.6.0 and 0.7.0, and a `lib` release in the era of each."""
    served = LocalIndex()
    for jax, lib, month in (("0.5.0", "1.0", "01"), ("0.6.0", "2.0", "04"), ("0.7.0", "3.0", "07")):
        served.publish_jax(jax, f"2025-{month}-10")
        served.publish("lib", lib, f"2025-{month}-20")
    yield served
    served.close()


@pytest.fixture
def project(tmp_path, index, warm):
    return Project(tmp_path, index, warm)
