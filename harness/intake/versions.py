"""The versions that a report names: those that it ran on, and those that it says work."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from harness.corpus.requirements import major_minor

# "jax: 0.0" is what a program printed, and no version.
_NUMBER = r"v?(?!0\.0(?!\.\d))(\d+\.\d+(?:\.\d+)*(?:[.+]?[a-z][\w.+]*\w)?)"
_NAME = r"([A-Za-z][\w.-]{0,60})"
# From the surest to the loosest: print_environment_info, pip freeze, pip list, prose.
_VERSION_FORMS = (
    re.compile(rf"^ *{_NAME}: +{_NUMBER}", re.MULTILINE),
    re.compile(rf"(?<![\w.-]){_NAME}(?:\[[\w,-]+\])? ?== ?{_NUMBER}"),
    re.compile(rf"^[|* -]{{0,4}}{_NAME}[ |]+{_NUMBER}(?: .*)?$", re.MULTILINE),
    re.compile(rf"(?<![\w.-]){_NAME}`?(?: [Vv]ersion)?(?: is)?[ :=`*]{{1,5}}{_NUMBER}"),
)
# "jax: 1.5" and "jax=1.000" are what a program printed.
_PRINTED = re.compile(r"\b(?!python|version)[a-z]\w* ?(?::|=(?!=)) *\d+\.\d+(?![\d.]*\.\d)", re.I)
# "Flax, jax, jaxlib versions: 0.10.3, 0.5.1, 0.5.1"
_ROW = re.compile(
    r"((?:\w+(?:, ?|/| and ))+\w+) versions?\b[^\n\d]{0,80}[:\s]"
    r"((?:v?\d+\.[\w.]+(?:, ?| ?/ ?| and | ))+v?\d+\.[\w.]*\w)"
)
_PACKAGES = (
    "jax|jaxlib|equinox|diffrax|flax|optax|numpyro|lineax|optimistix|numpy|scipy|python|cuda"
)
_MENTION = re.compile(rf"\b(?P<name>{_PACKAGES})\b|(?<![\w.])v?(?P<number>\d\.\d+\.\d+)", re.I)
_IMPORT = re.compile(r"^[> ]*(?:import|from) (\w+)", re.MULTILINE)
_WORD_BEFORE = re.compile(r"(\w+)\W*(?: version(?: is)?\W+)?$", re.I)
_CLAUSE = re.compile(r"[;,()]|\b(?:while|but|whereas|however|though)\b|\band(?! v?`?\d)", re.I)
_WORKS = re.compile(
    r"\bwork(s|ed|ing)\b|downgrad|revert|\bfixed in\b|no (issue|error|problem)"
    r"|(not|n't) (happen|occur|present|reproduc)",
    re.I,
)
# These also occur in complaints ("runs out of memory"), so they count only against another version.
_MAY_WORK = re.compile(r"\b(fine|pass(es|ed)?|runs|succeed\w*|correct(ly)?|ok|good)\b", re.I)
_BREAKS = re.compile(
    r"(not|n't|no longer|stopped|never) (work|pass|run|correct|good|ok|fine)|does not\W*$"
    r"|(?<!no )\b(error|issue)|\bfail|\bbroke|\bbreaks"
    r"|\bcrash|\bwrong|\bincorrect|\braise|\bregress|\bbad\b",
    re.I,
)
_UPGRADE = re.compile(
    r"(?:upgrad|updat|bump|mov)\w*[^.\n]{0,30}? from [^\n\d]{0,15}(\d\.\d+\.\d+)", re.I
)


@dataclass(frozen=True)
class Versions:
    # By distribution name; `python` is major.minor.
    broken: dict[str, str]
    working: dict[str, str]
    also_broken: tuple[str, ...]
    exact_python: str


def read_versions(quoted: str, prose: str, project: str) -> Versions:
    """Finds them in code blocks and prose. A number without a name is `project`'s, or JAX's."""
    quoted, prose = (_PRINTED.sub("", _ROW.sub(_paired, text)) for text in (quoted, prose))
    imported = {name.lower() for name in _IMPORT.findall(f"{quoted}\n{prose}")}
    libraries = imported - sys.stdlib_module_names - set(_PACKAGES.split("|"))
    found = list(_mentions(prose, project, libraries))
    named = {(name, number) for name, number, _ in found} | set(_listed(quoted))
    counts = Counter(name for name, _ in named)
    mentions = [
        (name, number, bool(_WORKS.search(said) or (counts[name] > 1 and _MAY_WORK.search(said))))
        for name, number, said in found
    ]
    working = {name: number for name, number, works in reversed(mentions) if works}
    said_to_work = {(name, number) for name, number, works in mentions if works}
    said_to_work |= {("jaxlib", number) for name, number in said_to_work if name == "jax"}
    listed = [*_listed(quoted), *(pair for pair in _listed(prose) if pair not in said_to_work)]
    told = [(name, number) for name, number, works in mentions if not works]
    # Of "0.6.2 through 0.7.2", the later one is likelier to be what the reporter has now.
    told.sort(key=lambda pair: Version(pair[1]), reverse=True)
    broken: dict[str, str] = {}
    for name, number in (*listed, *told):
        broken.setdefault(name, number)
    exact_python = broken.get("python", "")
    if exact_python:
        broken["python"] = major_minor(exact_python)
    if "jax" not in broken and "jaxlib" in broken:
        broken["jax"] = broken["jaxlib"]
    others = (number for name, number in told if name == "jax" and number != broken.get("jax"))
    return Versions(
        broken,
        {name: number for name, number in working.items() if number != broken.get(name)},
        tuple(dict.fromkeys(others)),
        exact_python if exact_python.count(".") == 2 else "",
    )


def _paired(row: re.Match[str]) -> str:
    """A row of names and one of numbers, with each number beside its name."""
    names, numbers = re.split(r", ?|/| and ", row[1]), re.findall(r"\d+\.[\w.]*\w", row[2])
    if len(names) != len(numbers):
        return row[0]
    return ", ".join(f"{name}=={number}" for name, number in zip(names, numbers, strict=True))


def _listed(text: str) -> Iterator[tuple[str, str]]:
    for form in _VERSION_FORMS:
        for name, number in form.findall(text):
            try:
                version = Version(number)
            except InvalidVersion:
                continue
            post = f".post{version.post}" if version.post is not None else ""
            yield canonicalize_name(name), ".".join(map(str, version.release)) + post


def _mentions(prose: str, project: str, libraries: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each version in a sentence, with its package, and what is said of it but for a fault."""
    left_behind = set(_UPGRADE.findall(prose))
    for sentence in re.split(r"(?<=[.!?:])\s+(?!v?\d)|\n", re.sub(r"https?://\S+", "", prose)):
        name = ""
        clauses = _CLAUSE.split(sentence[:1000])
        for place, clause in enumerate(clauses):
            # "With 0.4.30, it works" has its verb in the next clause.
            has_verb = any(each.search(clause) for each in (_WORKS, _MAY_WORK, _BREAKS))
            following = "".join(clauses[place + 1 : place + 2])
            said = clause if has_verb or re.search(r"\d\.\d", following) else following
            said = "" if _BREAKS.search(said) else said
            works = _WORKS.search(said) or _MAY_WORK.search(said)
            for found in _MENTION.finditer(clause):
                name = (found["name"] or name).lower()
                # The two are released together, and one without the other rarely installs.
                name = "jax" if name == "jaxlib" and (works or "jax/" in clause.lower()) else name
                number = found["number"]
                # Any word can be imported, so it names a package only right before a version.
                before = number and _WORD_BEFORE.search(clause[: found.start()][-80:].lower())
                if before and before[1] in libraries:
                    name = canonicalize_name(before[1])
                if number and (name or number.startswith("0.")):
                    yield (
                        name or project or "jax",
                        number,
                        "worked" if number in left_behind else said,
                    )
