"""pyproject.toml: the standard tables, and those of uv, Poetry, PDM, Hatch, pixi and setuptools."""

from collections.abc import Iterator, Mapping
from typing import Any

from packaging.utils import canonicalize_name

from harness.workflows.audit.pins import Include, Need, Pin, Reading, link_to, python_pins
from harness.workflows.audit.readers import pixi_manifest, poetry_tables
from harness.workflows.audit.readers.requirements import read_entries

Table = Mapping[str, Any]


def read(text: str) -> Reading:
    document = pixi_manifest.load_manifest(text)
    project, tool = document.get("project", {}), document.get("tool", {})
    reading = Reading(python_pins(project.get("requires-python")))
    for entries, need in _lists(document):
        # A table in a group includes another group, and every group is read anyway.
        reading.extend(read_entries([each for each in entries if not isinstance(each, dict)], need))
    reading.extend(poetry_tables.read_tables(tool.get("poetry", {})))
    reading.extend(pixi_manifest.read_tables(tool.get("pixi", {})))
    reading.includes += _dynamic_files(tool)
    asked = {pin.name for pin in reading.pins}
    reading.pins += [pin for pin in _links(tool.get("uv", {})) if pin.name in asked]
    reading.own_name = canonicalize_name(
        project.get("name") or tool.get("poetry", {}).get("name", "")
    )
    # An extra may name the project itself, to take in its other extras.
    reading.pins = [pin for pin in reading.pins if pin.name != reading.own_name or pin.text]
    return reading


def _lists(document: Table) -> Iterator[tuple[list[Any], Need]]:
    """Every list of requirements."""
    project, tool = document.get("project", {}), document.get("tool", {})
    uv = tool.get("uv", {})
    yield project.get("dependencies", []), Need.REQUIRED
    yield uv.get("dev-dependencies", []), Need.OPTIONAL
    yield uv.get("constraint-dependencies", []), Need.CONSTRAINT
    yield uv.get("override-dependencies", []), Need.OVERRIDE
    for groups in (
        project.get("optional-dependencies", {}),
        document.get("dependency-groups", {}),
        tool.get("pdm", {}).get("dev-dependencies", {}),
    ):
        for entries in groups.values():
            yield entries, Need.OPTIONAL
    for environment in tool.get("hatch", {}).get("envs", {}).values():
        for key in ("dependencies", "extra-dependencies"):
            yield environment.get(key, []), Need.OPTIONAL


def _links(uv: Table) -> Iterator[Pin]:
    """The packages that [tool.uv.sources] takes from elsewhere than an index."""
    for name, given in uv.get("sources", {}).items():
        sources = given if isinstance(given, list) else [given]
        for source in sources:
            if "index" not in source:
                place = source.get("url") or source.get("path", "")
                yield link_to(name, place, marker=source.get("marker", ""), need=Need.OVERRIDE)


def _dynamic_files(tool: Table) -> Iterator[Include]:
    """The files from which setuptools, or Hatch's plugin, takes the dependencies."""
    dynamic = tool.get("setuptools", {}).get("dynamic", {})
    hook = tool.get("hatch", {}).get("metadata", {}).get("hooks", {}).get("requirements_txt", {})
    found = [(dynamic.get("dependencies", {}).get("file", []), Need.REQUIRED)]
    found.append((hook.get("files", []), Need.REQUIRED))
    for extra in dynamic.get("optional-dependencies", {}).values():
        found.append((extra.get("file", []), Need.OPTIONAL))
    for files in hook.get("optional-dependencies", {}).values():
        found.append((files, Need.OPTIONAL))
    for files, need in found:
        paths = [files] if isinstance(files, str) else files
        yield from (Include(path, need) for path in paths)
