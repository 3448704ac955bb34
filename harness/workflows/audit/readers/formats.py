"""The table of formats: how a file of each is known, who reads it, and what a folder stands for."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import refuse_invisible
from harness.workflows.audit.pins import BadLine, Reading
from harness.workflows.audit.readers import (
    conda_environment,
    conda_lock,
    dockerfile,
    json_list,
    notebook,
    pdm_lock,
    pipfile,
    pipfile_lock,
    pixi_lock,
    pixi_manifest,
    poetry_lock,
    pylock,
    pyproject,
    requirements,
    script,
    setup_cfg,
    setup_py,
    shell,
    uv_lock,
)


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[str], Reading]
    # Globs, in lower case, of the files that a folder stands for. A file so named has this format.
    files: tuple[str, ...]
    # What gives it away in a file of another name, or on stdin.
    mark: str = ""
    # Whether it says what is to be installed, and so yields to a .venv, which says what was.
    yields_to_venv: bool = False
    # Where a lock lists its packages' own extras. Those that are installed have entries too.
    asides: str = ""


_PACKAGE = r"^\[\[package\]\]"
REQUIREMENTS = Format(
    "list of pins",
    requirements.read,
    (
        *("requirements.txt", "requirements*.lock", "conda-*.lock", "*requirements*.txt"),
        *("requirements/*.txt", "requirements*.in"),
    ),
)
# In a folder, an earlier format has the first say on a package's version.
FORMATS = (
    Format(
        "uv.lock",
        uv_lock.read,
        ("uv.lock",),
        rf"^version = 1$(?s:.*){_PACKAGE}|^resolution-markers =|^source = \{{ (registry|git) =",
    ),
    Format("pdm.lock", pdm_lock.read, ("pdm.lock",), r"^lock_version ="),
    Format(
        "poetry.lock",
        poetry_lock.read,
        ("poetry.lock",),
        _PACKAGE,
        asides=r'^\[package\.extras\](\n[\w.-]+ = \[.*)*|^description = ".*',
    ),
    Format("pylock.toml", pylock.read, ("pylock.toml", "pylock.*.toml"), r"^\[\[packages\]\]"),
    Format("notebook", notebook.read, (), r'\A\s*\{\s*"(cells|nbformat)"|^\s*"nbformat":'),
    Format("Python script", script.read, (), r"^# /// script"),
    Format("Pipfile.lock", pipfile_lock.read, ("pipfile.lock",), r"\A\s*\{"),
    Format(
        "pixi.lock",
        pixi_lock.read,
        ("pixi.lock",),
        r"^environments:",
        asides=r"^ +- .*; .*\bextra ==.*",
    ),
    Format("conda-lock.yml", conda_lock.read, ("*conda-lock.y*ml",), r"^package:\s*-"),
    REQUIREMENTS,
    Format("JSON list of packages", json_list.read, (), r"\A\s*\[\s*\{"),
    Format(
        "conda environment",
        conda_environment.read,
        ("environment*.y*ml", "env.y*ml", "conda*env*.y*ml"),
        r"^dependencies:",
        yields_to_venv=True,
    ),
    Format(
        "pixi.toml",
        pixi_manifest.read,
        ("pixi.toml",),
        r"^\[(workspace|(pypi-)?dependencies)\]",
        yields_to_venv=True,
    ),
    Format(
        "pyproject.toml",
        pyproject.read,
        ("pyproject.toml",),
        r"^\[(project|tool\.|build-system|dependency-groups)",
        yields_to_venv=True,
    ),
    Format("Pipfile", pipfile.read, ("pipfile",), r"^\[(dev-)?packages\]", yields_to_venv=True),
    Format("setup.cfg", setup_cfg.read, ("setup.cfg",), r"^\[options[].]", yields_to_venv=True),
    Format("setup.py", setup_py.read, ("setup.py",), r"\binstall_requires\b", yields_to_venv=True),
    Format(
        "Dockerfile",
        dockerfile.read,
        ("dockerfile", "dockerfile[._-]*", "*.dockerfile", "containerfile", "docker/dockerfile*"),
        r"^(FROM \S+( (AS|as) \S+)?$|RUN )",
        yields_to_venv=True,
    ),
    Format(
        "shell script",
        shell.read,
        ("*install*.sh", "*setup*.sh", "*env*.sh"),
        r"\A#!.*sh\b|^(?![#\[$])[^#\n]*\b(pip[\d.]*|conda|mamba) (-\S+ )*(install|create) ",
        yields_to_venv=True,
    ),
)


def format_of(path: Path, text: str) -> Format:
    """A file's format: by its name, else by its text. Any other file is a list of pins."""
    name = path.name.lower()
    for each in FORMATS:
        # People save anything as requirements.txt.
        if each is not REQUIREMENTS and any(fnmatchcase(name, glob) for glob in each.files):
            return each
    if path.suffix.lower() == ".sh":
        return FORMATS[-1]
    marked = (each for each in FORMATS if each.mark and re.search(each.mark, text, re.MULTILINE))
    return next(marked, REQUIREMENTS)


def is_named_like_pins(path: Path) -> bool:
    """Whether a file has a name of one of the formats."""
    return any(fnmatchcase(path.name.lower(), glob) for each in FORMATS for glob in each.files)


def files_in(folder: Path) -> list[tuple[Path, Format]]:
    """The files that a folder stands for, the one with the first say first."""
    inner = {glob.partition("/")[0] for each in FORMATS for glob in each.files if "/" in glob}
    paths = sorted(folder.glob("*"))
    paths += [
        file for path in paths if path.name.lower() in inner for file in sorted(path.glob("*"))
    ]
    found: dict[Path, Format] = {}
    for each in FORMATS:
        for glob in each.files:
            for path in paths:
                name = path.relative_to(folder).as_posix().lower()
                is_as_deep = name.count("/") == glob.count("/")
                if is_as_deep and fnmatchcase(name, glob) and path.is_file():
                    found.setdefault(path, each)
    return list(found.items())


def without_asides(path: Path, text: str) -> str:
    """The text less what names packages without installing them. Each line keeps its number."""
    if asides := format_of(path, text).asides:
        return re.sub(asides, lambda found: "\n" * found[0].count("\n"), text, flags=re.MULTILINE)
    return text


def read_text(path: Path, text: str) -> Reading:
    """Reads a file's text in its format, or refuses it with the place and the remedy."""
    # Text that was pasted from an issue has a fence, and maybe a web page's spaces.
    text = re.sub(r"(?m)^```.*", "", text).replace("\xa0", " ")
    if not text.strip():
        return Reading()
    if re.match(r"version https://git-lfs\.", text):
        raise InputError(f"{path}: is only a pointer of Git LFS; run `git lfs pull`.")
    found = format_of(path, text)
    try:
        return found.read(text)
    except BadLine as error:
        refuse_invisible(path, text, error.line)
        raise InputError(
            f"{path}:{error.line}: {error.text[:80]!r} is not a pin; write one like jax==0.7.2."
        ) from None
    except KeyError as error:
        problem = f"it has no {error}"
    except (TypeError, AttributeError, IndexError):
        problem = "a value in it is of another kind than this format has"
    except (RecursionError, MemoryError):
        problem = "it is nested too deeply"
    except ValueError as error:
        problem = " ".join(str(error).split())[:200]
    raise InputError(
        f"{path}: cannot be read as a {found.name} ({problem}); "
        "mend it, or give the output of `pip freeze`."
    )
