import pytest

from harness.environments.index import Release
from harness.plan.releases import releases_between

RELEASES = [Release(f"1.{minor}", yanked=minor in (0, 2, 4)) for minor in range(5)]


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("", "", ["1.1", "1.3"]),
        ("1.1", "1.3", ["1.1", "1.3"]),
        ("1.1", "1.2", ["1.1", "1.2"]),
        ("1.0", "1.4", ["1.0", "1.1", "1.3", "1.4"]),
    ],
)
def test_a_range_has_a_yanked_release_only_as_a_named_end(first, last, expected):
    chosen = releases_between("lib", RELEASES, first, last, "--versions")
    assert [release.version for release in chosen] == expected
