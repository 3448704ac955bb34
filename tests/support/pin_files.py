"""Writes one package's requirement, beside another's, in every format that `audit` reads."""

import json

OTHER = "requests"


def _toml_lock(table, head, marker_line):
    def write(name, version, marker):
        entry = f'[[{table}]]\nname = "{name}"\nversion = "{version}"\n'
        if marker:
            entry += marker_line.format(json.dumps(marker)) + "\n"
        return f'{head}\n{entry}[[{table}]]\nname = "{OTHER}"\nversion = "2.32.3"\n'

    return write


def _conda_url(name, version):
    return f"https://example.org/channel/noarch/{name}-{version}-pyh0_0.conda"


def _pipfile_lock(name, version, marker):
    entry = {"version": f"=={version}", "markers": marker}
    return json.dumps({"default": {OTHER: {"version": "==2.32.3"}}, "ml": {name: entry}}, indent=1)


# By file name, a function of a name, an exact version and a marker, which some leave out.
LOCKS = {
    "uv.lock": _toml_lock("package", "version = 1", "resolution-markers = [{}]"),
    "poetry.lock": _toml_lock("package", "", "markers = {}"),
    "pdm.lock": _toml_lock("package", '[metadata]\nlock_version = "4.5.0"', "marker = {}"),
    "pylock.toml": _toml_lock("packages", 'lock-version = "1.0"', "marker = {}"),
    "Pipfile.lock": _pipfile_lock,
    "pixi.lock": lambda name, version, marker: (
        "version: 6\nenvironments:\n  default:\n    packages:\n      noarch:\n"
        f"      - conda: {_conda_url(name, version)}\n      - conda: {_conda_url(OTHER, '2.3')}\n"
    ),
    "conda-lock.yml": lambda name, version, marker: (
        f"version: 1\npackage:\n- name: {name}\n  version: '{version}'\n"
        f"- name: {OTHER}\n  version: 2.32.3\n"
    ),
    "conda-linux-64.lock": lambda name, version, marker: (
        f"@EXPLICIT\n{_conda_url(OTHER, '2.3')}#ab\n{_conda_url(name, version)}#cd\n"
    ),
    "list.json": lambda name, version, marker: json.dumps([{"name": name, "version": version}]),
}

# By file name, a text with a place for a whole requirement, or for a name and its range.
TEMPLATES = [
    ("requirements.txt", "requests==2.32.3\n{requirement}\n"),
    ("pyproject.toml", '[project]\nname = "x"\ndependencies = ["{requirement}"]\n'),
    ("pyproject.toml", '[project.optional-dependencies]\nml = ["{requirement}"]\n'),
    (
        "pyproject.toml",
        '[dependency-groups]\na = [{{include-group = "b"}}]\nb = ["{requirement}"]\n',
    ),
    ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^3.11"\n{name} = "{range}"\n'),
    ("pyproject.toml", '[tool.poetry.group.ml.dependencies]\n{name} = {{version = "{range}"}}\n'),
    ("pyproject.toml", '[tool.pdm.dev-dependencies]\nml = ["{requirement}"]\n'),
    ("pixi.toml", '[workspace]\nname = "x"\n[feature.ml.dependencies]\n{name} = "{range}"\n'),
    ("Pipfile", '[packages]\nrequests = "*"\n[ml]\n{name} = "{range}"\n'),
    ("setup.cfg", "[options]\ninstall_requires =\n    requests\n    {requirement}\n"),
    ("setup.py", 'NEEDS = ["{requirement}"]\nsetup(name="x", install_requires=["a"] + NEEDS)\n'),
    ("environment.yml", "dependencies:\n  - python=3.12\n  - conda-forge::{name}{range}\n"),
    ("environment.yml", "dependencies:\n  - pip\n  - pip:\n    - {requirement}\n"),
    ("Dockerfile", 'FROM python:3.11-slim\nRUN pip install requests \\\n  "{requirement}"\n'),
    ("a.py", '# /// script\n# dependencies = ["{requirement}"]\n# ///\nprint(1)\n'),
    (
        "a.ipynb",
        '{{"cells": [{{"cell_type": "code", "source": ["%pip install \\"{requirement}\\""]}}]}}',
    ),
    ("install.sh", 'cd x && python3 -m pip install -q "{requirement}" 2>&1 | tee log\nls\n'),
]


def pinning(name, version, marker=""):
    """Each format's file name and text, with this release pinned."""
    locks = [(file, write(name, version, marker)) for file, write in LOCKS.items()]
    return locks + asking(name, f"=={version}", marker)


def asking(name, range, marker=""):
    """The same for any range, in the formats that can hold one."""
    requirement = f"{name}{range}; {marker}" if marker else f"{name}{range}"
    fields = {"name": name, "range": range, "requirement": requirement}
    return [(file, text.format(**fields)) for file, text in TEMPLATES]
