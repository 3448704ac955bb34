"""The functions that a case of a slowdown or a leak copies from the guide."""

import re

import pytest

from support.paths import REPOSITORY


@pytest.fixture
def recipes():
    guide = (REPOSITORY / "docs/how-to/measure-in-a-case.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)), names)
    return names


def test_the_ratio_tells_more_work_from_the_same(recipes):
    def work(size):
        return lambda: sum(range(size))

    assert recipes["cost_ratio"](work(1_000_000), work(50_000)) > 6
    assert 1 / 3 < recipes["cost_ratio"](work(50_000), work(50_000)) < 3


def test_only_memory_that_is_kept_counts(recipes):
    kept, size = [], 10**6
    assert recipes["kept_per_step"](lambda: b"x" * size, 10) < size / 4
    assert recipes["kept_per_step"](lambda: kept.append(b"x" * size), 20) > size / 2
