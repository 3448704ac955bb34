import pytest

from harness.expectations.libraries import measured
from harness.expectations.libraries.jax_names import NameGroup, StoredNames
from harness.reports.answers.search import answer_as_json, describe
from harness.workflows.libraries.recognising import recognise

from support.library_table import COLUMNS, row, table_of
from support.schemas import validate_answer

STACK = r"""Traceback (most recent call last):
  File "C:\work\train.py", line 1, in <module>
  File "C:\env\Lib\site-packages\lib\__init__.py", line 3, in <module>
  File "C:\env\Lib\site-packages\lib\ops.py", line 9, in <module>
"""
ERROR = "ImportError: cannot import name 'old_primitive' from 'jax.core' (C:\\env\\jax\\core.py)"


@pytest.fixture
def ask(tmp_path):
    releases = [row("0.9", "+.+i.i"), row("1.0", "+.+i.i"), row("2.0", "+....+")]
    table = table_of(tmp_path, lib=releases)
    groups = [
        NameGroup("jax.core", {"0.1.0": "present", "0.4.0": "absent"}, ("old_primitive",)),
        NameGroup("jax", {"0.3.0": "present"}, ("tree",)),
    ]
    settings = {"jax_fast": {"0.1.0": "False", "0.2.0": "True"}}
    measured.write(tmp_path / measured.NAMES_FILE, StoredNames(COLUMNS, groups, {}, settings), 2)

    def ask(text):
        found = recognise(table, text)
        validate_answer("search", answer_as_json(found, [], 0))
        return "\n".join(describe(table, found, [], 0, text))

    return ask


@pytest.mark.parametrize("log", [STACK + ERROR, STACK, ERROR])
def test_a_librarys_import_error_gives_the_release_and_the_pins(ask, log):
    said = ask(log)
    assert "lib 1.0 does not import with jax 0.4.0; take lib 2.0, or jax 0.3.0." in said
    assert "back to 0.9" in said and "The newest lib, 2.0, works with jax 0.1.0 to 0.6.0." in said


def test_the_same_error_from_the_users_own_file_blames_no_library(ask):
    said = ask(f'  File "train.py", line 1, in <module>\n{ERROR}')
    assert "removed in jax 0.4.0" in said and "in no installed package, at train.py" in said
    assert "lib 1.0" not in said


def test_a_name_that_came_later_asks_for_a_newer_jax(ask):
    assert "take jax 0.3.0 or later" in ask("module 'jax' has no attribute 'tree'")


def test_a_setting_gives_its_change(ask):
    assert "jax 0.2.0 changed the default of jax_fast from False to True" in ask("JAX_FAST")


@pytest.mark.parametrize("text", ["module 'jax' has no attribute 'typo'", STACK + "KeyError: 'w'"])
def test_what_it_does_not_know_is_not_explained(ask, text):
    assert "may be a new one" in ask(text)
