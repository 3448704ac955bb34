import pytest

from harness.verdict.chance import Tally


@pytest.mark.parametrize("rate", [0.05, 0.3, 0.5, 0.7, 0.9])
def test_luck_passes_for_a_fix_less_than_once_in_a_hundred(rate):
    """The exact chance, over every way in which the failing side's runs can fall."""
    chances = {Tally(1, 1): rate}
    fooled = 0.0
    while chances:
        tally = min(chances, key=lambda each: each.runs)
        chance = chances.pop(tally)
        if not tally.runs_to_measure:
            fooled += chance * (1 - rate) ** (tally.clean_runs_needed() or 10**6)
            continue
        for failed, likelihood in ((True, rate), (False, 1 - rate)):
            later = tally.after(failed)
            chances[later] = chances.get(later, 0) + chance * likelihood
    assert 0 < fooled < 0.005
