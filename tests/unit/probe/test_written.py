"""What a whole program wrote is told as text, so that two runs can be compared."""

import numpy as np

from harness.probe.written import as_text, stamps


def test_only_new_tables_are_told_and_a_comma_parts_their_numbers(tmp_path):
    (tmp_path / "input.csv").write_text("1,2")
    before = stamps(str(tmp_path))
    (tmp_path / "notes.txt").write_text("3")
    (tmp_path / "Loss.CSV").write_bytes(b"\xef\xbb\xbfstep,loss\r\n1,234\r\n")
    assert as_text(str(tmp_path), before) == "wrote Loss.CSV:\nstep, loss\n1, 234"


def test_arrays_are_told_with_their_names_types_and_shapes(tmp_path):
    np.savez(tmp_path / "fit.npz", weights=np.float32([[0.1, 2]]), bias=np.int8([7]))
    assert as_text(str(tmp_path), {}).splitlines() == [
        "wrote fit.npz:",
        "bias int8 (1,)",
        "[7]",
        "weights float32 (1, 2)",
        "[0.1 2.0]",
    ]


def test_one_changed_number_shows_in_the_summary_of_a_large_array(tmp_path):
    field = np.ones(100_000)
    np.save(tmp_path / "field.npy", field)
    before = as_text(str(tmp_path), {}).splitlines()
    field[54_321] = 3
    np.save(tmp_path / "field.npy", field)
    after = as_text(str(tmp_path), {}).splitlines()
    changed = [new for old, new in zip(before, after, strict=True) if old != new]
    assert changed == ["[1.0 ... 3.0] mean size 1.004"]


def test_a_pickled_array_is_not_loaded(tmp_path):
    np.save(tmp_path / "state.npy", np.array([{}]))
    assert as_text(str(tmp_path), {}) == "wrote state.npy:\n[ ... ] not read: ValueError"
