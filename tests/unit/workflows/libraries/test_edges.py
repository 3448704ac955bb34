from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from harness.workflows.libraries.edges import LONGEST_WORKING_GAP, Clues, next_run


def explore(truth, of_its_day, **clues):
    row = {}
    while (index := next_run(row, len(truth), Clues(of_its_day, "+", **clues))) is not None:
        assert index not in row
        row[index] = truth[index]
    return row


def inferred(row):
    text = ""
    for low, high in pairwise(sorted(row)):
        assert high == low + 1 or row[low] == row[high]
        text += row[low] * (high - low)
    return text + row[max(row)]


@given(st.lists(st.integers(0, 15), min_size=5, max_size=5), st.data())
def test_every_edge_is_found_whatever_the_clues_say(lengths, data):
    truth = "".join(c * n for c, n in zip("-i+x?", lengths, strict=True)) or "+"
    indexes = st.integers(0, len(truth) - 1)
    neighbour = data.draw(st.dictionaries(indexes, st.sampled_from("+x")))
    edges = data.draw(st.lists(indexes))
    row = explore(truth, data.draw(indexes), neighbours=[neighbour], declared_edges=edges)
    assert inferred(row) == truth


def test_a_row_that_fails_at_both_ends_is_seen_to_work_in_its_day():
    truth = "x" * 20 + "++" + "x" * 20
    assert inferred(explore(truth, 21)) == truth


def test_a_neighbours_edges_spare_the_halving():
    truth = "-" * 10 + "+" * 10 + "i" * 20
    alone = explore(truth, 15)
    guided = explore(truth, 15, neighbours=[alone])
    assert sorted(guided) == [0, 9, 10, 15, 19, 20, 39] and len(alone) >= 11


def test_a_hole_in_a_neighbour_is_looked_into():
    truth = "++x+++++"
    assert inferred(explore(truth, 7)) == "+" * 8
    assert inferred(explore(truth, 7, neighbours=[dict(enumerate(truth))])) == truth


def test_long_stretches_are_sampled_where_other_rows_were_not():
    first = explore("+" * 40, 39)
    assert all(high - low - 1 <= LONGEST_WORKING_GAP for low, high in pairwise(sorted(first)))
    second = explore("+" * 40, 39, runs_by_column=dict.fromkeys(first, 1))
    assert first.keys() & second.keys() == {0, 39}
