"""Makes a user's script a whole program, with its arguments, folder and project's packages."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from harness.basics.errors import InputError
from harness.corpus.case import WHOLE_FILE, Case, Program, Scenario
from harness.corpus.requirements import name_of
from harness.corpus.script import parse_source
from harness.corpus.user_files.program_folder import MAX_COPIED_BYTES, MAX_FILES, folder_of
from harness.corpus.user_files.project import Surroundings
from harness.plan.options import ProgramWords
from harness.workflows.audit.pins import Form, Need, Pin
from harness.workflows.audit.sources import read_file

LISTS = ("pyproject.toml", "requirements.txt")
LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
# The column decides these.
OF_THE_COLUMN = re.compile(r"python|jax|jaxlib|jax-(cuda|rocm|metal).*|libtpu.*|nvidia-.*")
# Another JAX release may need other versions of these.
_OF_JAX = ("numpy", "scipy", "ml-dtypes", "opt-einsum")


def as_programs(cases: Sequence[Case], words: ProgramWords) -> list[Case]:
    """Each script becomes a program. Cases, notebooks and files of tests stay as they are."""
    is_asked_for = bool(words.module or words.arguments)
    if is_asked_for and (len(cases) != 1 or not cases[0].plain or cases[0].cells):
        raise InputError("arguments after -- are for one script of your own; name just that.")
    return [
        _as_program(case, words) if is_asked_for or _is_a_script(case) else case for case in cases
    ]


def _is_a_script(case: Case) -> bool:
    return case.plain and not case.cells and [s.name for s in case.scenarios] == [WHOLE_FILE]


def _as_program(case: Case, words: ProgramWords) -> Case:
    found = folder_of(case.path, is_module=bool(words.module))
    if found is None:
        limits = f"over {MAX_FILES:,} files, or over {MAX_COPIED_BYTES // 10**6} MB in small ones"
        if words.module or words.arguments:
            raise InputError(f"{case.path}: its folder has {limits}; move the program out of it.")
        note = f"Its folder has {limits}, so it sees only the files that it names."
        return replace(case, reading=(*case.reading, note))
    folder, entries = found
    start = Path.cwd() if Path.cwd().is_relative_to(folder) else _absolute(case.path).parent
    program = Program(folder, entries, start, words.module, words.arguments)
    if words.module:
        imports = Surroundings(case.path).imports(
            parse_source(case.path, case.source), search_path=[Path.cwd(), Path.cwd() / "src"]
        )
        reading = (f"{words.module} was read as a module, run as `python -m` would.",)
        inferred = case.dependencies if case.declares_dependencies else imports.packages
        case = replace(case, dependencies=inferred, reading=reading)
    if not _is_a_script(case):
        case = replace(case, scenarios=(Scenario(WHOLE_FILE),), pytest=None)
    case = replace(case, program=program)
    is_alone = not (words.module or words.arguments or case.imports_neighbours)
    return case if case.declares_dependencies else _with_its_projects_packages(case, is_alone)


def _with_its_projects_packages(case: Case, is_alone: bool) -> Case:
    """A file that stands alone takes only versions, as its project may be about much else."""
    assert case.program
    above = [f for f in _absolute(case.path).parents if f.is_relative_to(case.program.folder)]
    home = next((f for f in above if any((f / name).is_file() for name in LISTS + LOCKS)), None)
    if home is None:
        return case
    (list_name, listed), (lock_name, locked) = _first_pins(home, LISTS), _first_pins(home, LOCKS)
    linked = sorted({pin.name for pin in (*listed, *locked) if pin.form is Form.LINK})
    imported = [name for name in case.dependencies if name not in linked]
    declared = [pin.name for pin in listed if pin.name not in linked]

    def wanted(names: Sequence[str], *, free: Sequence[str] = ()) -> tuple[str, ...]:
        chosen = {each for name in names for each in _requirements(name, listed, locked, free)}
        return tuple(sorted({*chosen, "jax"}))

    first = imported if is_alone else [*declared, *imported]
    choices = [wanted(first), wanted(first, free=_OF_JAX), wanted(first, free=first)]
    # An import may be named otherwise than its package, and a declared one may not install here.
    choices += [wanted(declared), wanted(declared, free=declared)] if declared else []
    choices += [wanted(imported, free=imported)]
    if not (listed or locked) or not any(
        name_of(each) != "jax" for each in choices[0] + choices[-2]
    ):
        return case
    best, *others = dict.fromkeys(choices)
    files = " and ".join(filter(None, (list_name, lock_name)))
    notes = [f"Its packages have the versions of {files}, where they fit the column's JAX."]
    if linked and not is_alone:
        notes.append(f"{', '.join(linked)} comes from a link, and is left out; give it as --with.")
    case = replace(case, dependencies=best, other_dependencies=tuple(others))
    return replace(case, reading=(*case.reading, *notes))


def _first_pins(folder: Path, names: Sequence[str]) -> tuple[str, list[Pin]]:
    for name in names:
        if (folder / name).is_file():
            source = read_file(folder / name)
            pins = [
                pin
                for pin in source.pins
                if pin.need is Need.REQUIRED and pin.name not in source.own_names
                if not OF_THE_COLUMN.fullmatch(pin.name)
            ]
            if pins:
                return name, pins
    return "", []


def _requirements(
    name: str, listed: Sequence[Pin], locked: Sequence[Pin], free: Sequence[str]
) -> list[str]:
    """What the lock says of a package, or else the list. Of a `free` one, no version."""
    own = [pin for pin in listed if pin.name == name]
    extras = sorted({extra for pin in own for extra in pin.extras})
    start = f"{name}[{','.join(extras)}]" if extras else name
    found = []
    for pin in [pin for pin in locked if pin.name == name] or own:
        version = "" if name in free else f"=={pin.text}" if pin.form is Form.EXACT else pin.text
        try:
            found.append(str(Requirement(f"{start}{version}{pin.marker and f'; {pin.marker}'}")))
        except InvalidRequirement:
            found.append(start)
    return found or [start]


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
