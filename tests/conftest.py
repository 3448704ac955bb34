import itertools
from contextlib import closing

import pytest
from hypothesis import settings

from support.local_index import LocalIndex
from support.project import Project, base_variables
from support.shared_environments import SharingIndex
from support.unmeasured import coverage_paused
from support.warm import WarmInterpreter

pytest_plugins = ["support.programs", "support.quick"]
collect_ignore = ["data"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--cold",
        action="store_true",
        help="a new interpreter for each command, and new environments for each test",
    )


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left with one when the others are done."""
    items.sort(key=lambda item: item.get_closest_marker("real_jax") is None)


@pytest.fixture(scope="session")
def warm(request):
    """Two take turns, so that a command and the next differ in hash seed as they do for users."""
    if request.config.option.cold:
        yield None
        return
    env = base_variables()
    with closing(WarmInterpreter(env)) as one, closing(WarmInterpreter(env)) as other:
        yield itertools.cycle([one, other])


@pytest.fixture(scope="session")
def sharing_index(tmp_path_factory):
    with closing(SharingIndex(tmp_path_factory.mktemp("cache"))) as served:
        yield served


@pytest.fixture
def index(request):
    """jax 0.5.0, 0.6.0 and 0.7.0, and a `lib` release in the era of each."""
    if request.node.get_closest_marker("shares_environments") and not request.config.option.cold:
        served = request.getfixturevalue("sharing_index")
        served.reset()
    else:
        served = LocalIndex()
        request.addfinalizer(served.close)
    for jax, lib, month in (("0.5.0", "1.0", "01"), ("0.6.0", "2.0", "04"), ("0.7.0", "3.0", "07")):
        served.publish_jax(jax, f"2025-{month}-10")
        served.publish("lib", lib, f"2025-{month}-20")
    return served


@pytest.fixture
def project(tmp_path, index, warm):
    cache = index.cache if isinstance(index, SharingIndex) else None
    return Project(tmp_path, index, warm, cache)


@pytest.fixture
def unmeasured():
    with coverage_paused():
        yield
