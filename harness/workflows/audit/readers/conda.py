"""How conda spells packages and platforms, which several formats share."""

import re
from dataclasses import replace
from typing import Any

from harness.workflows.audit.pins import NAME, Need, Pin, file_name_in, pin_of

_SPEC = re.compile(r"([\w][\w.-]*)\s*(\[.*\]|[<>=!~]*\s*[^\s=]*(?:[,|]\s*\S+)*)(?:[\s=]+(\S+))?")
_FILE = re.compile(rf"(_?{NAME})-([^-]+)-([^-]+)\.(?:conda|tar\.bz2)")
_SYSTEMS = {"linux": "linux", "osx": "darwin", "win": "win32"}


def pin_from_spec(spec: str, marker: str = "", need: Need = Need.REQUIRED) -> Pin | None:
    """The pin for a match spec like `conda-forge::jax=0.7.2=build`; None if it is none."""
    found = _SPEC.fullmatch(spec.rpartition("::")[2].strip())
    if not found:
        return None
    name, given, build = found[1], found[2].replace(" ", ""), found[3] or ""
    # To conda, jax=0.7 is any 0.7.x, and jax=0.7.2.* is what jax=0.7.2 is.
    if series := re.fullmatch(r"=?(\d+(?:\.\d+)?)(?:\.?\*)?", given):
        given = f"=={series[1]}.*"
    elif release := re.fullmatch(r"={0,2}(\d+\.\d+\.\d+)\.\*", given):
        given = release[1]
    return pin_of(name, given, marker=marker, build=build, need=need)


def pin_from_url(url: str) -> Pin | None:
    """The pin for the address of a conda package; None for any other text."""
    found = _FILE.fullmatch(file_name_in(url))
    if not found:
        return None
    pin = pin_of(found[1], found[2], build=found[3])
    folders = url.split("/")[:-1]
    return replace(pin, marker=platform_marker(folders[-1])) if folders else pin


def platform_marker(platform: str) -> str:
    """The marker for a platform like `linux-64`; empty for `noarch`."""
    system, _, machine = platform.partition("-")
    if system not in _SYSTEMS:
        return ""
    marker = f'sys_platform == "{_SYSTEMS[system]}"'
    if machine == "64":
        machine = "x86_64"
    return f'{marker} and platform_machine == "{machine}"' if machine else marker


def load_yaml(text: str) -> Any:
    """A YAML document whose values are all text, so that 3.10 stays 3.10."""
    # Slow to import, and most formats do not need it.
    import yaml

    # The compiled loader is many times quicker, but crashes where the other one raises.
    is_deep = re.search(r"(?:[\[{-]\s*){200}", text)
    loader = yaml.BaseLoader if is_deep else getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise ValueError(str(error).replace('in "<unicode string>", ', "at ")) from None
