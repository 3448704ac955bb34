"""Only a file that is still as we wrote it is replaced."""

import pytest

from harness.basics.errors import InputError
from harness.basics.own_files import refuse_others, write_own


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("JAXBUGS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "reply.md"


def test_our_own_and_an_empty_one_are_replaced(path):
    path.touch()
    for text in ("first", "second"):
        refuse_others([path])
        assert write_own({path: text}) == {path: path} and path.read_text() == text


@pytest.mark.parametrize("was_ours", [False, True])
def test_a_users_file_or_edit_is_refused_and_if_it_came_meanwhile_kept(path, was_ours):
    if was_ours:
        write_own({path: "ours"})
    path.write_text("mine")
    with pytest.raises(InputError, match="move it"):
        refuse_others([path])
    assert write_own({path: "new"})[path].read_text() == "new"
    assert path.read_text() == "mine"
