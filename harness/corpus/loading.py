"""Reads a case or a plain script into a Case."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from harness.basics.errors import InputError, nearest, suggest
from harness.basics.files import read_input
from harness.corpus import script
from harness.corpus.case import WHOLE_FILE, Case, OwnColumn, Pin
from harness.corpus.fields import Fields, parse_column_name, parse_python, parse_requirement
from harness.corpus.marks import parse_mark
from harness.corpus.metadata import read_metadata, read_sources
from harness.corpus.names import mentioned
from harness.corpus.rating import RATING_KEYS, read_rating
from harness.corpus.requirements import pinned_version, versions_of
from harness.corpus.scenarios import read_scenarios, read_variables, read_when
from harness.corpus.script import refusing_deep_code
from harness.corpus.user_files.notebook import read_notebook
from harness.corpus.user_files.reading import read_user_file

CASE_KEYS = (
    *("issue", "tags", "apis", "marks", "reported", "pins"),
    *RATING_KEYS,
    *("scenarios", "columns", "programs", "build"),
)


def load_case(path: Path) -> Case:
    if path.suffix.lower() != ".ipynb":
        return parse_case(path, read_input(path))
    notebook = read_notebook(path)
    lines = [f"`{line[:60]}` (cell {number})" for number, line in notebook.left_out]
    more = f", and {len(lines) - 10} more" if lines[10:] else ""
    notes = [f"Left out: {', '.join(lines[:10])}{more}."] if lines else []
    return parse_case(path, notebook.source, notebook.cells, notes)


def parse_case(
    path: Path, source: str, cells: tuple[str, ...] = (), notes: Sequence[str] = ()
) -> Case:
    """Reads the text of a case or a user's file. `cells` and `notes` are those of a notebook."""
    header = read_metadata(path, source).only(("dependencies", "requires-python", "tool"))
    tree = script.parse_source(path, source)
    if not tree.body:
        raise InputError(f"{path}:1: has no code, so it would pass anywhere; add the reproducer.")
    sources, source_notes = read_sources(header)
    title, _, description = (ast.get_docstring(tree) or "").partition("\n")
    modules = script.imported_modules(tree)
    neighbours = {module for module in modules if script.is_neighbour(module, path)}
    if header["dependencies"].present:
        dependencies = header["dependencies"].each(parse_requirement)
    else:
        dependencies = tuple(sorted(set(map(script.distribution_of, modules - neighbours))))
    case = Case(
        path=path,
        source=source,
        title=title.strip(),
        description=description.strip(),
        scenarios=(),
        dependencies=dependencies,
        declares_dependencies=header["dependencies"].present,
        requires_python=header["requires-python"].parsed(_parse_python_range),
        imports_neighbours=bool(neighbours),
        reading=(*notes, *source_notes),
        cells=cells,
        sources=sources,
    )
    for name, table in header["tool"].entries().items():
        if name != "jaxbugs" and nearest(name, ["jaxbugs"], 0.75):
            table.fail(f"unknown table 'tool.{name}'; did you mean 'tool.jaxbugs'?")
    if header["tool"]["jaxbugs"].present and not cells:
        return _with_expectations(case, tree, header["tool"]["jaxbugs"].only(CASE_KEYS))
    with refusing_deep_code(path):
        return read_user_file(case, tree)


def _with_expectations(case: Case, tree: ast.Module, table: Fields) -> Case:
    build = table["build"].text()
    functions = script.top_level_functions(tree)
    if build and build not in functions:
        table["build"].fail(f"the file has no function {build!r}; {suggest(build, functions)}")
    columns = tuple(map(_read_column, table["columns"].items()))
    if len({column.name for column in columns}) < len(columns):
        table["columns"].fail("two columns have the same name; rename one.")
    return replace(
        case,
        scenarios=read_scenarios(_scenario_tables(case.path, tree, table["scenarios"])),
        issue=table["issue"].text(),
        tags=table["tags"].each(str),
        apis=table["apis"].each(_parse_api),
        marks=table["marks"].each(parse_mark, or_one=True),
        rating=read_rating(table),
        reported=_read_reported(table["reported"]),
        pins=tuple(map(_read_pin, table["pins"].items())),
        columns=columns,
        programs=table["programs"].each(str),
        build=build,
    )


def _parse_api(text: str) -> str:
    if not all(part.isidentifier() for part in text.split(".")):
        raise ValueError(f"{text!r} is not a dotted name; write one like 'jax.numpy.ldexp'.")
    return text


def scenario_functions(path: Path, tree: ast.Module) -> list[str]:
    """The names of the `test_*` functions that can be scenarios; refuses any other."""
    names = []
    for name, function in script.top_level_functions(tree).items():
        if not name.startswith("test_"):
            continue
        place = f"{path}:{function.lineno}"
        if isinstance(function, ast.AsyncFunctionDef):
            raise InputError(f"{place}: {name} is async; make it a plain function.")
        if not script.needs_arguments(function):
            names.append(name)
        # One that the file itself uses, like a training script's test_step, is only a helper.
        elif name not in mentioned(tree):
            raise InputError(f"{place}: {name} has parameters; a scenario takes none.")
    return names


def _scenario_tables(path: Path, tree: ast.Module, field: Fields) -> dict[str, Fields]:
    tables = field.entries()
    names = scenario_functions(path, tree)
    for name, table in tables.items():
        if name not in names and name != WHOLE_FILE:
            table.fail(f"the file has no parameterless function {name!r}; {suggest(name, names)}")
    for name in names:
        if name not in tables:
            line = script.top_level_functions(tree)[name].lineno
            raise InputError(
                f"{path}:{line}: {name} is not in the header; "
                f"add [tool.jaxbugs.scenarios.{name}] with its role."
            )
    if not tables:
        field.fail("the case has no scenario; add a test_* function and its table.")
    return tables


def _read_reported(field: Fields) -> tuple[str, ...]:
    reported = field.each(parse_requirement)
    if field.present and not versions_of(reported).get("jax"):
        field.fail("'reported' must name one JAX release; add one like 'jax==0.4.34'.")
    for item, requirement in zip(field.items(), reported, strict=True):
        if requirement.lower().startswith("python=="):
            replace(item, value=pinned_version(requirement)).parsed(parse_python)
    return reported


def _read_pin(table: Fields) -> Pin:
    table.only(("when", "require", "python"))
    when = read_when(table["when"])
    if others := when.names - {"jax", "backend"}:
        table["when"].fail(
            f"a pin's `when` may name only jax and backend; take out {min(others)!r}."
        )
    pin = Pin(when, table["require"].each(parse_requirement), table["python"].parsed(parse_python))
    if not pin.require and not pin.python:
        table.fail("this pin changes nothing; give it `require` or `python`.")
    return pin


def _read_column(table: Fields) -> OwnColumn:
    table.only(("name", "with", "python", "era", "env"))
    return OwnColumn(
        name=table["name"].parsed(parse_column_name),
        requirements=table["with"].each(parse_requirement),
        python=table["python"].parsed(parse_python),
        era=table["era"].parsed(_parse_era),
        env=read_variables(table["env"]),
    )


def _parse_era(text: str) -> str:
    try:
        return text and f"{date.fromisoformat(text)}T00:00:00Z"
    except ValueError:
        raise ValueError(f"{text!r} is not a date; write one like '2022-06-01'.") from None


def _parse_python_range(text: str) -> str:
    try:
        return str(SpecifierSet(text))
    except InvalidSpecifier:
        raise ValueError(f"{text!r} is not a version range; write one like '>=3.10'.") from None
