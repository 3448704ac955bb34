"""An audit's targets, as the one set of versions that it is about."""

import os
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from harness.basics.errors import InputError
from harness.corpus.conditions import release_in
from harness.corpus.requirements import major_minor
from harness.expectations.affected import AskedVersions
from harness.workflows.audit.choosing import backend_of, choose, first_say
from harness.workflows.audit.guard import mentioned, mentioned_below
from harness.workflows.audit.markers import Python, choose_python, holding, may_hold
from harness.workflows.audit.notes import (
    AssumedPython,
    Note,
    OnlyOptional,
    OtherVersion,
    Unread,
    Why,
)
from harness.workflows.audit.pins import Form, Need, Pin, from_requirement
from harness.workflows.audit.sources import (
    STDIN,
    Source,
    pythons_beside,
    read_environment,
    read_file,
    read_folder,
)

# Widely used packages that need JAX, whether or not they have a known bug.
NEED_JAX = {
    *("chex", "clu", "distrax", "dm-haiku", "dm-pix", "dynamax", "gpjax", "gymnax", "jaxlib"),
    *("jraph", "jumanji", "mctx", "mujoco-mjx", "netket", "orbax-checkpoint", "rlax"),
}


@dataclass(frozen=True)
class Target:
    setup: AskedVersions
    # Each package's version as it was given.
    versions: dict[str, str]
    # Each package that has no one version.
    unread: dict[str, Unread]
    # Of those, JAX and the libraries that were asked about. With any, there is no all-clear.
    doubts: list[Unread]
    python: Python
    # Every file and interpreter that was read.
    files: list[Path]
    # The environment, if it is the one target or gives a folder's JAX.
    interpreter: Path | None
    notes: list[Note]
    # Typed pins alone, which are not a whole environment.
    is_partial: bool = False


def read_targets(texts: Sequence[str], libraries: Collection[str] = ()) -> Target:
    """Reads pins, files, folders and environments. A typed pin overrides all else of its name.

    `libraries` are the packages beside JAX whose versions matter. Each of them installs JAX.
    """
    places = _read_places(texts or [_active_environment()])
    typed, sources = places.typed, [source for group in places.groups for source in group]
    known = {"jax", *libraries}
    everything = [*typed, *(pin for source in sources for pin in source.pins)]
    lead = next((s for s in sources if any(map(_is_exact_jax, s.pins))), None)
    python = _python(typed, lead, places.pythons, sources)
    needs_jax = any(
        pin.name in known | NEED_JAX and pin.need is not Need.CONSTRAINT
        for pin in holding(everything, python.version)
    )
    chosen, unread = _choose_all(typed, places.groups, python, needs_jax)
    unread |= {u.package: u for u in mentioned(known - {*chosen, *unread}, sources)}
    if needs_jax and "jax" not in chosen and not ("jax" in unread and unread["jax"].pins):
        unread["jax"] = Unread("jax", Why.IMPLIED)
    if not known & {*chosen, *unread}:
        signs = (sign for folder in places.folders for sign in mentioned_below(folder, known))
        unread |= {sign.package: sign for sign in islice(signs, 1)}
    notes = [note for source in sources for note in source.notes]
    if not (everything or unread or notes):
        raise InputError(f"{texts[0]}: names no package; give pins like jax==0.7.2.")
    from_files = {n: pin for n, pin in chosen.items() if n in known and pin.file}
    notes += _notes(from_files, [pin for pin in everything if pin.name in known], python)
    doubts = [each for name, each in sorted(unread.items()) if name in known]
    if not sources:
        # Whoever types one library's version asks about that library.
        is_asked = bool(known & set(chosen))
        doubts = [each for each in doubts if each.why is not Why.IMPLIED or not is_asked]
    versions = {name: pin.text for name, pin in chosen.items()}
    if not python.is_assumed:
        versions["python"] = python.version
    main = sources[0] if len(sources) == 1 else lead
    return Target(
        _setup(versions, unread, _backend(typed, lead, sources, python)),
        versions,
        unread,
        doubts,
        python,
        files=list(dict.fromkeys(path for source in sources for path in source.files)),
        interpreter=main.path if main and main.is_environment and len(texts) <= 1 else None,
        notes=list(dict.fromkeys(notes)),
        is_partial=not sources,
    )


@dataclass
class _Places:
    typed: list[Pin] = field(default_factory=list)
    # The sources of each target that is not a typed pin.
    groups: list[list[Source]] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    # The Pythons that are named beside the targets.
    pythons: list[Pin] = field(default_factory=list)


def _read_places(texts: Sequence[str]) -> _Places:
    places = _Places()
    for text in texts:
        path = Path(os.path.expanduser(text))
        if python := _interpreter_at(text, path):
            places.groups.append([read_environment(python)])
        elif text == "-":
            places.groups.append([read_file(STDIN)])
        elif os.path.isdir(path):
            places.groups.append(read_folder(path))
            places.folders.append(path)
            places.pythons += pythons_beside(path)
        elif os.path.exists(path):
            places.groups.append([read_file(path)])
            places.pythons += pythons_beside(path.parent)
        else:
            places.typed.append(_typed_pin(text))
    return places


def _python(
    typed: Sequence[Pin], lead: Source | None, beside: Sequence[Pin], sources: Sequence[Source]
) -> Python:
    """The file that pins JAX knows best which Python goes with it."""
    statements = [typed, lead.pins if lead else [], *([pin] for pin in beside)]
    statements += [source.pins for source in sources]
    jax = [pin for pins in statements for pin in pins if pin.name == "jax"]
    return choose_python(
        [[pin for pin in pins if pin.name == "python"] for pins in statements],
        list(filter(_is_exact_jax, jax)) or jax,
    )


def _choose_all(
    typed: Sequence[Pin], groups: Sequence[Sequence[Source]], python: Python, needs_jax: bool
) -> tuple[dict[str, Pin], dict[str, Unread]]:
    """By package, the pin that decides, or why none does."""
    said: dict[str, list[Pin]] = defaultdict(list)
    for group in groups:
        statements = [_by_name(holding(source.pins, python.version)) for source in group]
        for name in {name for statement in statements for name in statement}:
            said[name] += first_say([statement.get(name, []) for statement in statements])
    said |= _by_name(holding(typed, python.version))
    chosen, unread = {}, {}
    everything = [*typed, *(pin for group in groups for source in group for pin in source.pins)]
    for name, pins in _by_name(everything).items():
        if name == "python":
            continue
        if name not in said:
            unread[name] = Unread(name, Why.ELSEWHERE, tuple(pins))
            continue
        choice = choose(said[name], is_needed=needs_jax and name in ("jax", "jaxlib"))
        if isinstance(choice, Pin):
            chosen[name] = choice
        else:
            unread[name] = choice
    return chosen, unread


def _notes(chosen: Mapping[str, Pin], pins: Sequence[Pin], python: Python) -> Iterator[Note]:
    """What else the files say of the packages that matter."""
    if python.is_assumed and any("python" in pin.marker for pin in pins):
        yield AssumedPython(major_minor(python.version))
    others: dict[tuple[str, str], OtherVersion] = {}
    for pin in pins:
        if pin.name in chosen and not pin.admits(chosen[pin.name].text):
            note = OtherVersion(chosen[pin.name].text, pin, not may_hold(pin, python))
            # Of the pins of one version, one that may hold says the most.
            if others.setdefault((pin.name, pin.text), note).is_ruled_out:
                others[pin.name, pin.text] = note
    yield from others.values()
    if optional := sorted(name for name, pin in chosen.items() if pin.need is Need.OPTIONAL):
        yield OnlyOptional(tuple(optional))


def _backend(
    typed: Sequence[Pin], lead: Source | None, sources: Sequence[Source], python: Python
) -> str:
    everything = holding([pin for source in sources for pin in source.pins], python.version)
    if lead is None:
        return backend_of([*typed, *everything])
    own = holding([*typed, *lead.pins], python.version)
    return backend_of(own, [] if lead.is_environment else everything)


def _setup(
    versions: Mapping[str, str], unread: Mapping[str, Unread], backend: str
) -> AskedVersions:
    releases = {}
    for name, text in versions.items():
        if release := release_in(major_minor(text) if name == "python" else text):
            releases[name] = release
    # A library that only may be there must not bring findings of its own.
    loose = {name for name, each in unread.items() if each.why.is_installed or name == "jax"}
    return AskedVersions(releases, loose, backend)


def _is_exact_jax(pin: Pin) -> bool:
    return pin.name == "jax" and pin.form is Form.EXACT


def _by_name(pins: Iterable[Pin]) -> dict[str, list[Pin]]:
    found = defaultdict(list)
    for pin in pins:
        found[pin.name].append(pin)
    return dict(found)


def _active_environment() -> str:
    named = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return named or shutil.which("python") or shutil.which("python3") or sys.executable


def _interpreter_at(text: str, path: Path) -> Path | None:
    """The interpreter that a target names: by its path, its environment's, or as a command."""
    if os.path.exists(path / "bin" / "python"):
        return path / "bin" / "python"
    if not re.fullmatch(r"(python|pypy)[\d.]*t?", path.name) or os.path.isdir(path):
        return None
    if os.path.exists(path):
        return path if os.access(path, os.X_OK) else None
    command = shutil.which(text)
    return Path(command) if command else None


def _typed_pin(text: str) -> Pin:
    try:
        requirement = Requirement(text)
        if requirement.specifier:
            return from_requirement(requirement)
    except InvalidRequirement:
        pass
    raise InputError(
        f"{text[:200]}: is no file, environment or pin; check the path, or write jax==0.7.2."
    )
