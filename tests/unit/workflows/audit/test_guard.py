"""No file that mentions a package with known bugs gets an all-clear without its version."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.expectations.affected import Answer
from harness.workflows.audit.findings import audit
from harness.workflows.audit.readers.formats import FORMATS, format_of
from harness.workflows.audit.targets import read_targets
from harness.workflows.audit.usage import Usage

from support.pin_files import asking, pinning

LIBRARIES = {"jax", "optax", "orbax-checkpoint"}
EVERY_FORMAT = range(len(pinning("jax", "1")))
NAMES = st.sampled_from(["jax", "JAX", "optax", "orbax-checkpoint", "Orbax_Checkpoint"])
RELEASES = st.tuples(*[st.integers(0, 40)] * 3).map(lambda parts: ".".join(map(str, parts)))
MARKERS = st.sampled_from(["", "sys_platform == 'win32'", "python_version < '3'", "extra == 'a'"])
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pins")


def canonical(name):
    return name.lower().replace("_", "-")


def test_every_format_is_generated():
    assert {format_of(Path(file), text) for file, text in pinning("jax", "1")} == set(FORMATS)


@pytest.mark.parametrize("number", EVERY_FORMAT)
@settings(max_examples=10)
@given(name=NAMES, release=RELEASES, encoding=ENCODINGS, newline=st.sampled_from(["\n", "\r\n"]))
def test_a_pin_is_read_however_it_is_saved(folder, number, name, release, encoding, newline):
    file, text = pinning(name, release)[number]
    # Without its usual name, as on stdin, a format is known by its text.
    for path in (folder / file, folder / "unnamed"):
        path.write_text(text, encoding=encoding, newline=newline)
        assert read_targets([str(path)], LIBRARIES).versions[canonical(name)] == release


@pytest.mark.parametrize("number", EVERY_FORMAT)
@settings(max_examples=25)
@given(name=NAMES, release=RELEASES, marker=MARKERS, data=st.data())
def test_a_mention_without_a_version_is_never_clear(folder, number, name, release, marker, data):
    file, text = pinning(name, release, marker)[number]
    span = data.draw(st.sampled_from(["", ">=0.4", "==0.4.*", "==$V", "==1.0rc1", "^0.4"]))
    ranges = [each for its, each in asking(name, span, marker) if its == file]
    text = data.draw(st.sampled_from([text, *ranges]))
    # Damage on either side of the name, which itself stays a word.
    before, _, after = text.partition(name)
    junk = st.text("#\"'[]{}=:\\\n -", max_size=2)
    cuts = data.draw(st.integers(0, len(before))), data.draw(st.integers(0, len(after)))
    before = before[: cuts[0]] + data.draw(junk) + before[cuts[0] :]
    after = after[: cuts[1]] + data.draw(junk) + after[cuts[1] :]
    (folder / file).write_text(before + name + after)
    try:
        target = read_targets([str(folder / file)], LIBRARIES)
    except InputError as error:
        assert str(error).startswith(str(folder))
        return
    if canonical(name) not in target.versions:
        assert audit([], target, Usage(), []).verdict is Answer.UNDECIDED


@pytest.mark.parametrize(("file", "text"), pinning("jaxtyping", "0.3.0"))
def test_a_project_without_jax_is_clear(tmp_path, file, text):
    (tmp_path / file).write_text(text)
    target = read_targets([str(tmp_path / file)], LIBRARIES)
    assert audit([], target, Usage(), []).verdict is Answer.CLEAR
