"""setup.cfg."""

import configparser

from packaging.utils import canonicalize_name

from harness.workflows.audit.pins import Include, Need, Reading, python_pins
from harness.workflows.audit.readers.requirements import read_entries


def read(text: str) -> Reading:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text, "the file")
    except configparser.Error as error:
        raise ValueError(str(error)) from None
    sections = {name.lower(): dict(parser[name]) for name in parser.sections()}
    options = {key.replace("-", "_"): value for key, value in sections.get("options", {}).items()}
    reading = Reading(python_pins(options.get("python_requires")))
    reading.own_name = canonicalize_name(sections.get("metadata", {}).get("name", ""))
    reading.extend(_read_list(options.get("install_requires", ""), Need.REQUIRED))
    extras = sections.get("options.extras_require", {})
    for value in (options.get("tests_require", ""), *extras.values()):
        reading.extend(_read_list(value, Need.OPTIONAL))
    return reading


def _read_list(value: str, need: Need) -> Reading:
    if value.strip().startswith("file:"):
        paths = value.strip().removeprefix("file:").split(",")
        return Reading(includes=[Include(path.strip(), need) for path in paths])
    # As setuptools does, split a list on one line at its semicolons.
    return read_entries(value.split("\n" if "\n" in value else ";"), need)
