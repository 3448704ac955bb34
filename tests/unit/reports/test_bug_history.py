import pytest

from harness.reports.bug_history import tell

from support.snapshot import HISTORIES


@pytest.mark.parametrize(
    ("case", "sentence"),
    [
        ("diffrax_663", "seen on diffrax 0.4.0 to 0.7.0 (3 releases run); fixed in diffrax 0.7.1"),
        ("lineax_101", "fixed in equinox 0.11.5"),
        (
            "jax_31448",
            "jax 0.7.0 to 0.7.1 (2 releases run); not yet on jax 0.6.2; fixed in jax 0.7.2",
        ),
        ("diffrax_512", "where a control fails too, so no fix is confirmed"),
        ("jax_13369", "no fix known"),
    ],
)
def test_a_story_names_the_package_that_decides(case, sentence):
    assert tell(next(s for id, s in HISTORIES.items() if id.startswith(case))).endswith(sentence)
