"""A project's test requirements, from each place where they may be declared."""

import pytest

from harness.basics.errors import InputError
from harness.environments.projects import Metadata
from harness.workflows.shared.project_needs import is_buildable, read_needs

PROJECT = '[project]\nname = "mine"\ndependencies = ["jax>=0.5"]\n'
EXTRAS = PROJECT + "[project.optional-dependencies]\n"


def needs_of(root, files, built=None, spoil=lambda text: text):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(spoil(text).encode())
    return read_needs(root, built)


@pytest.mark.parametrize("spoil", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n")])
@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": EXTRAS + 'Tests = ["a"]\ndocs = ["sphinx"]\ndev = ["ruff"]'},
        {"pyproject.toml": EXTRAS + 'test = ["mine[more]"]\nmore = ["a", "mine[test]"]'},
        {"pyproject.toml": '[dependency-groups]\ntest = [{include-group = "x"}]\nx = ["a"]'},
        {"pyproject.toml": '[tool.uv]\ndev-dependencies = ["a"]'},
        {"pyproject.toml": '[tool.poetry.group.test.dependencies]\na = "*"'},
        {"pyproject.toml": '[tool.hatch.envs.hatch-test]\nextra-dependencies = ["a"]'},
        {"pyproject.toml": EXTRAS + 'all = ["a", "b"]', "tests/test_x.py": "import a.x"},
        {
            "pyproject.toml": EXTRAS + 'all = ["a", "ab"]',
            "pytest.ini": "[pytest]\naddopts=--x=m,a.b",
        },
        {"requirements.txt": "jax\n", "requirements-dev.txt": "a\n"},
        {"tests/requirements.txt": "# ours\na\n"},
        {"tox.ini": "[testenv]\ndeps =\n  a\n  -r other.txt"},
    ],
)
def test_each_place_gives_just_what_the_tests_need(tmp_path, files, spoil):
    assert needs_of(tmp_path, files, spoil=spoil).tests == ("a",)


def test_a_build_tells_what_the_files_only_compute(tmp_path):
    requires = ("jax", 'a; extra == "test" and python_version > "3"', 'b; extra == "docs"')
    needs = needs_of(tmp_path, {}, Metadata("mine", requires, ("test", "docs")))
    assert (needs.runtime, needs.places) == (("jax",), ("extra test",))
    assert needs.tests == ('a; os_name != "" and python_version > "3"',)


def test_forks_and_members_of_a_workspace_are_followed(tmp_path):
    sources = """
        [tool.uv.workspace]
        members = ["libs/*"]
        [tool.uv.sources]
        a = {path = "vendor/a"}
        b = {git = "https://example.invalid/b", tag = "v1", subdirectory = "py"}
        c = {url = "https://example.invalid/c.whl"}
        d = {workspace = true}
        e = [{index = "gpu"}]
        f = {index = "gpu"}
    """
    files = {"pyproject.toml": sources, "libs/x/pyproject.toml": '[project]\nname = "d"'}
    assert needs_of(tmp_path, files).sources == {
        "a": str(tmp_path / "vendor/a"),
        "b": "git+https://example.invalid/b@v1#subdirectory=py",
        "c": "https://example.invalid/c.whl",
        "d": str(tmp_path / "libs/x"),
    }
    assert not is_buildable(tmp_path)


@pytest.mark.parametrize(
    ("name", "text"),
    [("pyproject.toml", "["), ("pyproject.toml", "dependency-groups = 1"), ("tox.ini", "deps")],
)
def test_a_damaged_file_is_named(tmp_path, name, text):
    with pytest.raises(InputError, match=name):
        needs_of(tmp_path, {name: text})
