"""pixi.toml, and the same tables under [tool.pixi]."""

from collections.abc import Mapping
from typing import Any

from harness.workflows.audit.pins import Need, Reading, Skipped, link_to
from harness.workflows.audit.readers.conda import pin_from_spec, platform_marker
from harness.workflows.audit.readers.pipfile import pin_from_table


def read(text: str) -> Reading:
    return read_tables(load_manifest(text))


def load_manifest(text: str) -> dict[str, Any]:
    """A TOML file that people write. pixi and uv take TOML 1.1, which tomllib refuses."""
    # Slow to import, and locks do not need it.
    import tomlkit

    try:
        return tomlkit.parse(text).unwrap()
    except tomlkit.exceptions.TOMLKitError as error:
        raise ValueError(str(error)) from None


def read_tables(tables: Mapping[str, Any], marker: str = "", need: Need = Need.REQUIRED) -> Reading:
    """Reads the dependencies of a manifest, and those of its targets and features."""
    reading = Reading()
    for key in ("dependencies", "run-dependencies"):
        for name, given in tables.get(key, {}).items():
            fields = given if isinstance(given, dict) else {"version": given}
            spec = f"{name} {fields.get('version', '*').replace(' ', '')} {fields.get('build', '')}"
            if fields.keys() & {"git", "path", "url"}:
                reading.pins.append(link_to(name, marker=marker, need=need))
            elif pin := pin_from_spec(spec, marker, need):
                reading.pins.append(pin)
            else:
                reading.skipped.append(Skipped(0, spec, installs=True))
    for name, given in tables.get("pypi-dependencies", {}).items():
        reading.pins.append(pin_from_table(name, given, need, marker))
    for platform, inner in tables.get("target", {}).items():
        reading.extend(read_tables(inner, platform_marker(platform), need))
    for inner in tables.get("feature", {}).values():
        reading.extend(read_tables(inner, marker, Need.OPTIONAL))
    return reading
