"""locks/yanked.json: the releases that their publishers withdrew, kept so as to tell offline."""

import json
from collections.abc import Mapping
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import read_input

FILE_NAME = "yanked.json"
# By package and version, the publisher's reason, which may be empty.
Yanks = Mapping[str, Mapping[str, str]]


def read_yanks(*folders: Path) -> Yanks:
    """What these folders of locks have on record. Of one package, the last folder's counts."""
    yanks = {}
    for path in (folder / FILE_NAME for folder in folders):
        if not path.exists():
            continue
        try:
            for package, releases in json.loads(read_input(path)).items():
                yanks[package] = {version: str(why) for version, why in releases.items()}
        except (ValueError, AttributeError):
            raise InputError(f"{path}: is damaged; run `jaxbugs lock --yanked`.") from None
    return yanks


def format_yanks(yanks: Yanks) -> str:
    return json.dumps(yanks, indent=2) + "\n"
