import pytest

from harness.intake.versions import read_versions


@pytest.mark.parametrize(
    ("prose", "broken", "working"),
    [
        ("With jax==0.4.34 this runs, while with jax==0.7.2 it does not:", "0.7.2", "0.4.34"),
        (
            "It works with jax/jaxlib 0.4.29, but is broken with jax/jaxlib 0.4.30",
            "0.4.30",
            "0.4.29",
        ),
        ("After upgrading from 0.5.3 to 0.6.0 it hangs.", "0.6.0", "0.5.3"),
        ("It doesn't work on JAX 0.6.1. Downgrading to 0.6.0 helps.", "0.6.1", "0.6.0"),
        ("Seen on 0.6.2 - 0.7.2 with Python 3.11.9", "0.7.2", None),
    ],
)
def test_versions_as_they_are_told(prose, broken, working):
    versions = read_versions("", prose, "")
    assert (versions.broken.get("jax"), versions.working.get("jax")) == (broken, working)


@pytest.mark.parametrize(
    "prose",
    [
        "jaxtyping: 0.3.4",
        "Broken in `jaxtyping` version 0.3.4, while 0.3.3 works.",
        "It fails with JaxTyping v0.3.4",
    ],
)
def test_the_version_of_an_imported_library_is_not_taken_for_that_of_jax(prose):
    broken = read_versions("from jaxtyping import Float", prose, "").broken
    assert (broken["jaxtyping"], broken.get("jax")) == ("0.3.4", None)


def test_an_imported_name_elsewhere_in_the_sentence_takes_no_version():
    broken = read_versions("import utils", "My utils fail since 0.4.30", "").broken
    assert (broken["jax"], broken.get("utils")) == ("0.4.30", None)


@pytest.mark.parametrize(
    "prose",
    [
        "jax 0.4.30 runs out of memory on this",
        "On jax 0.4.30 it is NaN when the caller passes a zero",
        "With jax 0.4.30 the result is not good",
    ],
)
def test_a_complaint_is_not_read_as_praise(prose):
    versions = read_versions("", prose, "")
    assert (versions.broken, versions.working) == ({"jax": "0.4.30"}, {})


def test_a_printed_value_is_no_version():
    assert "jax" not in read_versions("exact=8.000 jax=1.000\njax: 0.25", "", "").broken


def test_a_row_of_names_takes_a_row_of_numbers():
    versions = read_versions("", "- Flax, jax, jaxlib versions: 0.10.3, 0.5.1, 0.5.1", "flax")
    assert versions.broken == {"flax": "0.10.3", "jax": "0.5.1", "jaxlib": "0.5.1"}
