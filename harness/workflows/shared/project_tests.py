"""Gives a project's test files what the project declares that its tests need."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.basics.errors import InputError
from harness.corpus.case import Case
from harness.corpus.requirements import name_of
from harness.corpus.user_files.project import Surroundings
from harness.workflows.shared.programs import OF_THE_COLUMN
from harness.workflows.shared.project_needs import Needs, read_needs, unbound


def with_test_requirements(cases: Sequence[Case]) -> list[Case]:
    """Other files, and those with dependencies in their own header, stay as they are."""
    needs: dict[Path, Needs] = {}
    found = []
    for case in cases:
        around = Surroundings(case.path)
        if case.search_path and not case.declares_dependencies and around.is_of_a_suite:
            if around.root not in needs:
                needs[around.root] = Needs()
                # The file's own imports may well be enough.
                with suppress(InputError):
                    needs[around.root] = read_needs(around.root)
            case = _with(case, needs[around.root], around.library)
        found.append(case)
    return found


def _with(case: Case, needs: Needs, library: str) -> Case:
    """Each column has the packages of its own time, so the project's bounds are left out."""
    # A library's own requirements come with the column's release of it.
    lists = needs.tests if needs.name in case.dependencies else (*needs.runtime, *needs.tests)
    declared = {
        unbound(each)
        for each in lists
        if not OF_THE_COLUMN.fullmatch(name_of(each)) and name_of(each) not in needs.sources
        if " @ " not in each
    }
    if {*map(name_of, declared)} <= {*case.dependencies}:
        return case
    sure = {"jax", "pytest", library, needs.name, *map(name_of, needs.runtime)}
    # An import may be named otherwise than its package, and a package may be younger than a column.
    choices = [{*declared, *case.dependencies}, declared | sure.intersection(case.dependencies)]
    best, *others = dict.fromkeys(tuple(sorted(each)) for each in [*choices, case.dependencies])
    note = f"Its packages are those of the project's {', '.join(needs.places) or 'requirements'}."
    return replace(
        case, dependencies=best, other_dependencies=tuple(others), reading=(*case.reading, note)
    )
