from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.workflows.audit.readers.formats import read_text
from harness.workflows.audit.targets import read_targets

LOCK = (
    '[[package]]\nname = "jax"\nversion = "0.6.2"\n[[package]]\nname = "Optax"\nversion = "0.2.5"\n'
)
FORMS = {
    "requirements.txt": "# mine\n--index-url https://example.org/simple\n"
    "JAX[cpu] == 0.6.2 \\\n    --hash=sha256:ab \\\n    --hash=sha256:cd\n    # via optax\n"
    'jax==0.4.30 ; python_version < "3.10"\n-r more/other.txt\n-e .\n',
    "freeze.txt": "$ pip freeze\njax==0.6.2\nmine @ file:///mine\noptax==0.2.5\n",
    "info.md": "```\njax:    0.6.2\noptax:\xa00.2.5\n```\n",
    "titled.txt": "My packages\n\njax==0.6.2\n\noptax==0.2.5",
    "constrained.txt": "-c pins.txt\njax>=0.5\noptax\n",
    "list.txt": "Package Version Editable project location\n------- -------\n"
    "jax     0.6.2\nmine    0.1   /mine\noptax   0.2.5\n",
    "list.json": '[{"name": "jax", "version": "0.6.2"}, {"name": "optax", "version": "0.2.5"}]',
    "uv.lock": 'version = 1\n[[package]]\nname = "jax"\nversion = "0.4.30"\n'
    f"resolution-markers = [\"python_full_version < '3.10'\"]\n{LOCK}",
    "poetry.lock": f"{LOCK}markers = 'extra == \"train\"'\n[metadata]\nlock-version = '2.1'\n",
    "pylock.toml": 'lock-version = "1.0"\n' + LOCK.replace("package", "packages"),
    "environment.yml": "name: a\ndependencies:\n  - python=3.12.1=h1_0\n"
    "  - conda-forge::jax=0.6.2=pyh_0\n  - pip:\n      - optax==0.2.5\n",
    "conda.txt": "# platform: linux-64\n_libgcc_mutex=0.1=main\nca-certificates=2025.1.31=h0\n"
    "tzdata=2025b=h0\njax=0.6.2=pypi_0\noptax=0.2.5=pypi_0\n",
    "conda-list.txt": "# Name Version Build Channel\njax 0.6.2 pypi_0 pypi\noptax 0.2.5 py_0\n",
}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("name", FORMS)
def test_pins_are_read_as_people_keep_them(tmp_path, name, saved):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/other.txt").write_text("optax==0.2.5\n-r ../requirements.txt\n")
    (tmp_path / "pins.txt").write_text("jax==0.6.2\noptax==0.2.5\nflax==0.12.9\n")
    (tmp_path / name).write_text(saved(FORMS[name]), newline="")
    versions = read_targets([str(tmp_path / name)]).versions
    assert (versions["jax"], versions["optax"], versions.get("flax")) == ("0.6.2", "0.2.5", None)


@given(
    st.text('jax=<>0.6 \n\\[];"#-{}:', max_size=40), st.sampled_from(["a.txt", "a.toml", "a.yml"])
)
def test_any_text_is_read_or_refused_by_name(text, name):
    try:
        read_text(Path(name), text)
    except InputError as error:
        assert str(error).startswith(name)
