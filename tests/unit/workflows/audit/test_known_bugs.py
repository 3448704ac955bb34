"""The cached corpus is the corpus as its files have it now."""

import shutil

from harness.corpus.workspace import Workspace
from harness.workflows.audit.known_bugs import known_bugs

from support.corpus import HISTORIES
from support.paths import REPOSITORY

LDEXP = "jax_37992_ldexp_gradient_at_zero"


def test_a_second_reading_comes_from_the_cache_until_a_file_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("JAXBUGS_CACHE", str(tmp_path / "cache"))
    for name in (f"cases/{LDEXP}.py", f"evidence/{LDEXP}.toml"):
        (tmp_path / name).parent.mkdir()
        shutil.copy(REPOSITORY / name, tmp_path / name)
    workspace = Workspace(tmp_path, tmp_path, tmp_path)
    known_bugs(workspace)
    [entry] = (tmp_path / "cache").iterdir()
    written = entry.stat().st_ino
    [again] = known_bugs(workspace)
    assert (again.info, entry.stat().st_ino) == (HISTORIES[LDEXP].info, written)
    (tmp_path / f"evidence/{LDEXP}.toml").unlink()
    assert known_bugs(workspace)[0].observations == []
