import pytest

from harness.basics.errors import InputError
from harness.expectations.libraries.table import LibraryTable

from support.library_table import COLUMNS, row, table_of


def test_a_cell_is_inferred_only_between_runs_that_agree(tmp_path):
    [only] = table_of(tmp_path, lib=[row("1.0", "+.+.i.")]).rows("lib")
    cells = [only.cell("lib", jax) for jax in COLUMNS]
    assert [cell and (cell.state, cell.is_seen) for cell in cells] == [
        ("works", True),
        ("works", False),
        ("works", True),
        None,
        ("does not import", True),
        None,
    ]
    stretches = [(each.first, each.last) for each in only.stretches("lib")]
    assert stretches == [("0.1.0", "0.3.0"), ("0.5.0", "0.5.0")]


def test_an_inferred_cell_quotes_the_nearer_run_first(tmp_path):
    [only] = table_of(tmp_path, lib=[row("1.0", "i....d")]).rows("lib")
    cell = only.cell("lib", "0.5.0")
    assert cell.seen_on == ("0.6.0", "0.1.0") and cell.failures[0].raised_in == "helper"


def test_a_damaged_file_is_named(tmp_path):
    table_of(tmp_path, lib=[])
    (tmp_path / "lib.json").write_text('{"name": 3}')
    with pytest.raises(InputError, match=r"lib\.json: is damaged"):
        LibraryTable(tmp_path).rows("lib")
