"""Which files of a folder are its tests."""

from harness.corpus.workspace import Workspace


def selected(root, folder, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("def test_it(): pass")
    return Workspace.find().select([str(root / folder)])


def ids(cases):
    return [case.id for case in cases]


def test_a_folder_of_scripts_is_taken_whole(tmp_path):
    assert ids(selected(tmp_path, "bugs", "bugs/a.py", "bugs/test_b.py")) == ["a", "test_b"]


def test_a_folder_of_tests_is_searched_as_by_pytest(tmp_path):
    names = "tests/util.py", "tests/test_a.py", "tests/x/b_test.py", "tests/.x/test_c.py"
    first, second = selected(tmp_path, "tests", *names, "tests/x/test_a.py")
    assert ids([first, second]) == ["test_a", "b_test"]
    assert "x/test_a.py was left out" in first.reading[-1]


def test_the_project_may_name_its_tests_otherwise(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\npython_files = check_*.py\nminversion = 7")
    assert ids(selected(tmp_path, "tests", "tests/check_a.py", "tests/test_b.py")) == ["check_a"]
