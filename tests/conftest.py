import pytest
from hypothesis import settings

from support.local_index import LocalIndex
from support.project import Project

collect_ignore = ["data"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
def project(tmp_path, index):
    return Project(tmp_path, index)
