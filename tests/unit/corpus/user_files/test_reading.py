from pathlib import Path

import pytest

from harness.basics.errors import InputError
from harness.corpus.loading import parse_case

GUARD = "if __name__ == '__main__':\n"


@pytest.mark.parametrize(
    ("source", "scenarios", "under_pytest"),
    [
        (f"def test_data(): pass\ndef main(): test_data()\n{GUARD} main()", ["main"], False),
        (f"def test_a(n=1): pass\n{GUARD} test_a(10)", ["main"], False),
        (f"def test_a(): pass\n{GUARD} print('go'); test_a()", ["test_a"], False),
        (f"def test_a(): pass\ndef main(): pass\n{GUARD} main()", ["main", "test_a"], False),
        ("def test(): pass\ntest()", ["main"], False),
        ("def test(): pass", ["test"], False),
        ("def test_model(model): pass\ntrain()", ["main"], False),
        ("class TestConfig: size = 1\ntrain()", ["main"], False),
        ("def test_a(tmp_path): pass", ["test_a"], True),
        ("if True:\n def test_a(): pass", ["test_a"], True),
        ("def setup_function(): pass\ndef test_a(): pass", ["test_a"], True),
        (f"class A(absltest.TestCase): pass\n{GUARD} absltest.main()", ["A"], True),
        ("def test_a(): 1 / 0\ndef test_a(): pass", ["test_a", "test_a@1"], False),
    ],
)
def test_how_a_file_is_read(tmp_path, source, scenarios, under_pytest):
    case = parse_case(tmp_path / "file.py", source)
    assert ([s.name for s in case.scenarios], bool(case.pytest)) == (scenarios, under_pytest)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (f"# /// script\n# {'a.' * 20_000}a = 1\n# ///\npass", "x.py:2: has over 300 dots"),
        ("if 0: pass\n" + "elif 0: pass\n" * 1500, "over 900 branches"),
        ("x = " + "1 + " * 2500 + "1\nif " + "x + " * 2500 + "1: pass", "nested too deeply"),
    ],
    ids=["key", "elifs", "sum"],
)
def test_monstrous_files_get_a_quick_answer(source, told):
    with pytest.raises(InputError, match=told):
        parse_case(Path("x.py"), source)
