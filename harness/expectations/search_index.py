"""What a search can recognise a case by. The page's search.js reads the same fields."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from harness.corpus.case import Signature
from harness.results.model import CaseInfo, Result

MAX_FRAMES = 100
MAX_FAILURE_CHARACTERS = 300
GITHUB_THREAD = r"github\.com/[\w.-]+/([\w.-]+)/(?:issues|pull|discussions)/(\d+)"
# As Python and faulthandler print a frame; as IPython does; as pytest does.
_FRAME = re.compile(
    r'File "([^"\n]+)", line \d+,? in ([\w<>]+)|(?<!\S)(\S+\.py):\d+[,:]? in (?:\w+\.)*([\w<>]+)'
)
_IN_EVERY_PROGRAM = {"jit", "grad", "vmap", "array", "asarray", "checking_leaks"}


@dataclass(frozen=True)
class Clues:
    id: str
    # Like diffrax#512.
    labels: list[str]
    # In lower case: the title with the APIs, and everything that a word may be found in.
    title: str
    text: str
    signatures: list[Signature]
    # The first line of each recorded failure, and the frames of their tracebacks.
    failures: list[str]
    frames: list[str]
    # The last word of each of its APIs, like ldexp.
    functions: list[str]


def clues_of(info: CaseInfo, results: Iterable[Result]) -> Clues:
    """All that a search can find a case by, from its header and its recorded failures."""
    failed = [r for r in results if r.status.is_failure]
    failures = {plain(r.detail.partition("\n")[0][:MAX_FAILURE_CHARACTERS]): 0 for r in failed}
    # A traceback ends where it went wrong, and a dump of a crash or a hang starts there.
    ends = (r.output[:1500] + "\n" + r.output[-1500:] for r in failed)
    frames = sorted({short(frame) for text in set(ends) for frame in frames_in(text)})
    numbered = re.match(r"(.+?)_(\d+)(?:_|$)", info.id)
    labels = labels_in(info.issue) + ([f"{numbered[1]}#{numbered[2]}".lower()] if numbered else [])
    title = " ".join([info.title, *info.apis])
    about = [info.id, title, info.description, info.issue, *info.tags, *info.roles, *failures]
    return Clues(
        id=info.id,
        labels=list(dict.fromkeys(labels)),
        title=plain(title),
        text=plain(" ".join(about)),
        signatures=[
            Signature.from_table(rule) for rules in info.known_failures.values() for rule in rules
        ],
        failures=list(failures),
        frames=frames[:MAX_FRAMES],
        functions=sorted({api.rpartition(".")[2] for api in info.apis} - _IN_EVERY_PROGRAM),
    )


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def labels_in(text: str) -> list[str]:
    return [f"{name}#{number}".lower() for name, number in re.findall(GITHUB_THREAD, text, re.I)]


def frames_in(text: str) -> list[str]:
    """The frames of the tracebacks in a text, each as `path:function` like a rule's `via`."""
    return [f"{a or c}:{b or d}".replace("\\", "/") for a, b, c, d in _FRAME.findall(text)]


def short(frame: str) -> str:
    """A frame without its folders, which differ from one machine to the next."""
    return frame.rpartition("/")[2]
