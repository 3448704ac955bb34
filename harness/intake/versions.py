"""The versions that a report names: those that it ran on, and those that it says work."""

import re
import sys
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
_PACKAGES = (
    "jax|jaxlib|equinox|diffrax|flax|optax|numpyro|lineax|optimistix|numpy|scipy|python|cuda"
)
_MENTION = re.compile(rf"\b(?P<name>{_PACKAGES})\b|(?<![\w.])v?(?P<number>\d\.\d+\.\d+)", re.I)
_IMPORT = re.compile(r"^[> ]*(?:import|from) (\w+)", re.MULTILINE)
_WORD_BEFORE = re.compile(r"(\w+)\W*(?: version(?: is)?\W+)?$", re.I)
_CLAUSE = re.compile(r"[;,()]|\b(?:while|but|whereas|however|though)\b|\band(?! v?`?\d)", re.I)
_WORKS = re.compile(
    r"\bwork(s|ed|ing)\b|\bfine\b|\bpass(es|ed)?\b|\bruns\b|\bsucceed|\bcorrect(ly)?\b|\bok\b"
    r"|\bgood\b|downgrad|revert|\bfixed in\b|no (issue|error|problem)"
    r"|not (happen|occur|present|reproduc)|n't (happen|occur|reproduc)",
    re.I,
)
_BREAKS = re.compile(
    r"(not|n't|no longer|stopped|never) (work|pass|run|correct)|does not\W*$"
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
    imported = {name.lower() for name in _IMPORT.findall(f"{quoted}\n{prose}")}
    libraries = imported - sys.stdlib_module_names - set(_PACKAGES.split("|"))
    mentions = list(_mentions(prose, project, libraries))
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


def _listed(text: str) -> Iterator[tuple[str, str]]:
    for form in _VERSION_FORMS:
        for name, number in form.findall(text):
            try:
                version = Version(number)
            except InvalidVersion:
                continue
            post = f".post{version.post}" if version.post is not None else ""
            yield canonicalize_name(name), ".".join(map(str, version.release)) + post


def _mentions(prose: str, project: str, libraries: set[str]) -> Iterator[tuple[str, str, bool]]:
    """Each version in a sentence, with its package, and whether its clause says that it works."""
    left_behind = set(_UPGRADE.findall(prose))
    for sentence in re.split(r"(?<=[.!?:])\s+(?!v?\d)|\n", re.sub(r"https?://\S+", "", prose)):
        name = ""
        clauses = _CLAUSE.split(sentence[:1000])
        for place, clause in enumerate(clauses):
            # "With 0.4.30, it works" has its verb in the next clause.
            has_verb = _WORKS.search(clause) or _BREAKS.search(clause)
            following = "".join(clauses[place + 1 : place + 2])
            said = clause if has_verb or re.search(r"\d\.\d", following) else following
            works = bool(_WORKS.search(said)) and not _BREAKS.search(said)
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
                    yield name or project or "jax", number, works or number in left_behind
