import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.corpus.loading import load_case
from harness.corpus.user_files.notebook import as_python

from support.notebooks import notebook


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[1, 2]", "is not a notebook"),
        ('{"nbformat": 4, "cells": 3}', "is not a notebook"),
        (notebook("x = 1", "ok\ndef f(:"), "cell 2, line 2 is not valid Python"),
        (notebook("x <- 1", kernelspec={"language": "R"}), "only Python"),
        (notebook("!ls"), "has no code"),
    ],
)
def test_a_notebook_that_cannot_run_gets_a_sentence(tmp_path, text, told):
    (tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(InputError, match=told):
        load_case(tmp_path / "a.ipynb")


CODE = ["x = 1", "y = (x\n% 2)", 's = """\n!keep\n"""', "if x:\n    z = x\n"]
MAGICS = [
    "!pip install 'a>=1'",
    "%load_ext foo",
    "x?",
    "files = !ls",
    "!echo (it's",
    "pip install a",
]


@given(st.lists(st.sampled_from(CODE + MAGICS), max_size=6))
def test_a_cell_loses_its_magics_and_nothing_else(parts):
    code, dropped = as_python("\n".join(parts))
    compile(code, "cell", "exec")
    assert len(dropped) == sum(part in MAGICS for part in parts)
    assert all(part in code for part in parts if part in CODE)


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("%%timeit -n 3 x = 2\nx + 1", "x = 2\nx + 1"),
        ("%%timeit -n 3\nx + 1", "\nx + 1"),
        (">>> if x:\n...     y = 1", "if x:\n    y = 1"),
        ("get_ipython().system('ls')\nx = 1", "pass\nx = 1"),
    ],
)
def test_what_jupyter_takes_besides_python(cell, code):
    assert as_python(cell)[0] == code
