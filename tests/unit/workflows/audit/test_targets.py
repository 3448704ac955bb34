"""Which version, Python and backend a project's files come to."""

from pathlib import Path

import pytest

from harness.expectations.affected import Answer
from harness.reports.answers.audit_notes import tell_note, tell_unread
from harness.workflows.audit.findings import audit
from harness.workflows.audit.notes import AssumedPython, OtherVersion, Why
from harness.workflows.audit.targets import read_targets
from harness.workflows.audit.usage import Usage

FORKED = """version = 1
requires-python = ">=3.12"
[[package]]
name = "jax"
version = "0.4.34"
resolution-markers = ["python_full_version < '3.13'"]
[[package]]
name = "jax"
version = "0.7.2"
resolution-markers = ["python_full_version >= '3.13'"]
"""
PINS = "jax==0.4.34\noptax==0.2.3\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Writes the files, and audits the targets, or else the first file."""
    monkeypatch.chdir(tmp_path)

    def run(files, *targets):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        return read_targets(targets or list(files)[:1], {"optax", "flax"})

    return run


def verdict(target):
    return audit([], target, Usage(), []).verdict


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "-c pins.txt\n-r pins.txt\n", "pins.txt": PINS},
        {"a.txt": "jax>=0.4\n-c pins.txt\n", "pins.txt": PINS},
        {"a.txt": "flax\n-c pins.txt\n", "pins.txt": PINS},
        {"a.txt": "jax:    0.4.34\njax.devices (1 total, 1 local): [a]\n\n$ nvidia-smi\n| 0 |"},
        {"pixi.toml": '[dependencies]\njax = {\n  version = "==0.4.34",\n}'},
        {"a.txt": "- jax==0.4.34\nrequests==2.32.3\n"},
        {"a.txt": "-e .[ml]\n", "setup.cfg": "[options.extras_require]\nml = jax==0.4.34\n"},
        {"a.txt": "https://example.org/jax-0.4.34-py3-none-any.whl\n"},
        {"Dockerfile": "FROM x\nARG V=0.4.34\nRUN pip install jax==${V}\n"},
        {"Dockerfile": 'FROM x\nRUN ["pip", "install", "jax==0.4.34"]\n'},
        {"Dockerfile": "FROM x\nCOPY b.txt /r.txt\nRUN pip install -r /r.txt\n", "b.txt": PINS},
        {"ci/docker/Dockerfile": "FROM x\nRUN uv sync --frozen\n", "uv.lock": FORKED},
        {"a.sh": "pip install -U jax\nbash -c 'conda install -c conda-forge jax=0.4.34'\n"},
        {"a.yml": 'dependencies:\n- python=3.9\n- pip:\n  - jax==0.4.34; python_version<"3.10"'},
        {
            "pyproject.toml": '[tool.poetry.dependencies]\npython = "~3.10"\njax = ['
            '{version = "0.4.34", python = "<3.11"}, {version = "0.7.2", python = "^3.11"}]'
        },
        {
            "pyproject.toml": '[project]\ndependencies = ["jax==0.7.2"]\n'
            '[tool.uv]\noverride-dependencies = ["jax==0.4.34"]'
        },
        {
            "pyproject.toml": '[tool.setuptools.dynamic]\ndependencies = {file = "b.txt"}',
            "b.txt": PINS,
        },
    ],
)
def test_the_version_that_would_be_installed_is_read(read, files):
    assert read(files).versions["jax"] == "0.4.34"


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"a.txt": "jax>=0.4"}, Why.RANGE),
        ({"environment.yml": "dependencies:\n- jax=0.4"}, Why.RANGE),
        ({"a.txt": "git+https://example.org/jax.git@main"}, Why.LINK),
        ({"a.txt": "jax==0.4.34\njax==0.7.2"}, Why.SEVERAL),
        ({"a.sh": "pip install jax==0.4.34\npip install -U jax"}, Why.SEVERAL),
        ({"a.sh": "pip install jax==0.4.34\npip install 'jax>=0.5'"}, Why.SEVERAL),
        ({"a.txt": "jax==0.7.0.dev20250101"}, Why.PRERELEASE),
        ({"a.txt": "jax==0.4.34; sys_platform == 'win32'"}, Why.ELSEWHERE),
        ({"a.txt": "requests\n-c pins.txt", "pins.txt": PINS}, Why.CONSTRAINED),
        ({"pyproject.toml": '[project]\nname = "jax"'}, Why.OWN),
        ({"a.txt": "requests==2.32.3\n# Install JAX by hand."}, Why.MENTIONED),
        ({"Dockerfile": "FROM example.org/jax:24.04"}, Why.MENTIONED),
        ({"a.txt": "optax==0.2.3"}, Why.IMPLIED),
        ({"a.txt": "chex==0.1.87"}, Why.IMPLIED),
    ],
)
def test_without_one_version_it_cannot_tell(read, files, why):
    target = read(files)
    assert (target.unread["jax"].why, verdict(target)) == (why, Answer.UNDECIDED)
    assert "jax" not in target.versions and "jax" in tell_unread(target.unread["jax"])


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"install.sh": "\npip install $PACKAGES"}, "install.sh:2"),
        ({"install.sh": "pip install -r gone.txt"}, "gone.txt"),
        ({"requirements.txt": "-r https://me:secret12@example.org/a"}, "@example.org/a"),
        ({"install.sh": "pip install -r https://me:secret12@example.org/a"}, "@example.org/a"),
        ({"setup.py": "setup(install_requires=needs())"}, "setup.py:1"),
        ({"uv.lock": "version https://git-lfs.example.org", "Pipfile": ""}, "git lfs pull"),
        ({"uv.lock": "[[package]", "requirements.txt": "requests"}, "uv.lock"),
        ({"requirements.txt": PINS, "environment.yml": "dependencies: [jax=0.7.2]"}, "0.7.2"),
    ],
)
def test_what_else_may_be_installed_is_named_and_leaves_doubt(read, files, place):
    target = read(files, ".")
    [note] = target.notes
    assert "secret12" not in tell_note(note)
    assert place in tell_note(note) and verdict(target) is Answer.UNDECIDED


@pytest.mark.parametrize(
    ("file", "text"),
    [("ml/requirements.txt", "\nflax==0.10.0"), ("src/train.py", "# ajax\nfrom jax import jit")],
)
def test_a_folder_that_uses_jax_further_down_is_not_clear(read, file, text):
    assert verdict(read({"requirements.txt": "requests", "a.py": "# jax"}, ".")) is Answer.CLEAR
    [doubt] = read({file: text}, ".").doubts
    assert (str(doubt.file), doubt.line) == (file, 2)


def test_a_library_that_is_only_mentioned_brings_no_findings(read):
    target = read({"a.txt": "jax==0.4.34\n# flax==0.10.0"})
    assert not target.setup.has("flax")
    assert [(each.package, each.line) for each in target.doubts] == [("flax", 2)]


def test_the_extras_of_a_locked_package_are_no_mention(read):
    lock = '[[package]]\nname = "a"\nversion = "1"\n[package.extras]\nall = ["jax (>=0.4)"]\n'
    assert verdict(read({"poetry.lock": lock})) is Answer.CLEAR


def test_a_fork_is_chosen_by_the_projects_python(read):
    assumed = read({"uv.lock": FORKED})
    assert (assumed.versions, assumed.notes[0]) == ({"jax": "0.4.34"}, AssumedPython("3.12"))
    assert isinstance(assumed.notes[1], OtherVersion) and verdict(assumed) is Answer.UNDECIDED
    # One that the lock does not allow is not the project's.
    assert read({".python-version": "3.9\n"}, "uv.lock").python.is_assumed
    told = read({".venv/pyvenv.cfg": "home = x\nversion_info = 3.13.1\n"}, "uv.lock")
    assert (told.versions, verdict(told)) == ({"jax": "0.7.2", "python": "3.13.1"}, Answer.CLEAR)
    assert read({".python-version": "3.12\n"}, "uv.lock").versions["jax"] == "0.4.34"
    assert read({}, "uv.lock", "python==3.14").versions["jax"] == "0.7.2"


def test_a_folder_stands_for_all_its_files_and_the_lock_has_the_first_say(read):
    files = {"pyproject.toml": '[project]\ndependencies = ["jax>=0.4"]', "uv.lock": FORKED}
    target = read(files | {"requirements/ml.txt": "optax==0.2.3", "notes.txt": "flax==1"}, ".")
    assert target.versions == {"jax": "0.4.34", "optax": "0.2.3"}
    assert list(map(str, target.files)) == ["uv.lock", "requirements/ml.txt", "pyproject.toml"]
    assert read({}, ".", "jax==0.6.2").versions["jax"] == "0.6.2"


@pytest.mark.parametrize(
    ("text", "backend"),
    [
        ("jax[cpu]==0.4.34\nnvidia-cuda-runtime-cu12==12.1", "cpu"),
        ("jax[cuda12_pip]==0.4.34", "gpu"),
        ("jax==0.4.34\njax-cuda12-plugin==0.4.34", "gpu"),
        ("jax==0.4.23\njaxlib==0.4.23+cuda12.cudnn89", "gpu"),
        ("jax=0.4.34=pyhd8_0\njaxlib=0.4.34=cuda120py312h1_200", "gpu"),
        ("jax==0.4.34\nlibtpu==0.0.2", "tpu"),
        ("jax[tpu]==0.4.34", "tpu"),
        ("jax==0.4.34\njax[cuda12]; sys_platform == 'win32'", "cpu"),
        ("jax==0.4.34\njax[cuda12]; extra == 'gpu'", ""),
    ],
)
def test_the_backend_is_the_projects(read, text, backend):
    assert read({"a.txt": text}).setup.backend == backend
