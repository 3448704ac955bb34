import pytest

from harness.environments.eras import choose_python, era_end
from harness.environments.index import Release


def test_an_era_ends_with_the_first_higher_unyanked_release_of_a_later_day():
    releases = [
        Release("0.4.22", "2023-12-14T01:00:00Z"),
        Release("0.4.23", "2023-12-14T07:00:00Z"),
        Release("0.4.24", "2024-01-01T00:00:00Z", yanked=True),
        Release("0.8.3", "2026-01-29T00:00:00Z"),
        Release("0.9.0", "2026-01-20T00:00:00Z"),
        Release("0.9.0.1", "2026-02-05T00:00:00Z"),
    ]
    ends = [era_end(release, releases)[:10] for release in releases]
    assert ends == ["2026-01-20"] * 3 + ["2026-02-05", "2026-02-05", ""]


@pytest.mark.parametrize(
    ("era", "requires", "python"),
    [("2022-12-12", ">=3.7", "3.10"), ("2023-07-27", ">=3.8", "3.11"), ("", ">=3.12", "3.12")],
)
def test_python_suits_the_era(era, requires, python):
    assert choose_python(era, requires) == python


def test_a_cases_python_range_holds_until_jax_outgrows_it():
    assert choose_python("", ">=3.9", "<3.11") == "3.10"
    assert choose_python("", ">=3.9", ">=3.13") == "3.13"
    assert choose_python("", ">=3.13", "<3.13") == "3.13"
