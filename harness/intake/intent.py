"""Signs that a failure is no bug: its thread says so, or the library raised it on purpose."""

import ast
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.corpus.script import parsed
from harness.verdict.outcome import Ending, Outcome

# The classes that jax.errors explains, as misuse of JAX.
_DOCUMENTED = re.compile(
    r"Tracer\w+ConversionError|ConcretizationTypeError|NonConcreteBooleanIndexError"
    r"|UnexpectedTracerError|KeyReuseError"
)
# A library raises these when it finds itself broken.
_INTERNAL = ("AssertionError", "XlaRuntimeError", "JaxRuntimeError", "MLIRError")
_INTENDED = re.compile(
    r"\b(?:as (?:intended|designed)|by design|not (?:really |actually )?a (?:jax )?bug"
    r"|(?:is|are|'s) (?:\w+ly |the |an? |to be )?(?:expected|intended|intentional|documented)"
    r"(?! to )"
    r"|(?:this|it)(?: is|'s) working as expected)\b",
    re.IGNORECASE,
)
_IN_DOUBT = re.compile(r"\b(not|if|whether|unless)\b|n't", re.IGNORECASE)


def called_intended(comments: Iterable[str]) -> str:
    """The first sentence of the comments that calls the behaviour intended; empty if none does."""
    for comment in comments:
        for sentence in re.split(r"(?<=[.!?])\s+|\n", comment):
            found = _INTENDED.search(sentence)
            if found and "?" not in sentence and not _IN_DOUBT.search(sentence[: found.start()]):
                return " ".join(sentence.split())[:120].rstrip(".")
    return ""


def deliberate_raiser(outcome: Outcome, roots: Sequence[str]) -> str:
    """The package that raised this error on purpose; empty if none did.

    That is one of `jax.errors`, or a `raise` statement of a package installed under `roots`.
    """
    if outcome.ending is not Ending.RAISED or outcome.name in _INTERNAL:
        return ""
    if _DOCUMENTED.fullmatch(outcome.name):
        return "jax"
    last = outcome.traceback[-1:]
    if not last:
        return ""
    package, _, rest = last[0].file.partition("/")
    is_raise = rest and any(_is_a_raise(Path(root, last[0].file), last[0].line) for root in roots)
    return package if is_raise else ""


def _is_a_raise(path: Path, line: int) -> bool:
    try:
        tree = parsed(path.read_text(errors="replace"))
    except OSError:
        return False
    raises = (node for node in ast.walk(tree) if isinstance(node, ast.Raise)) if tree else ()
    return any(node.lineno <= line <= (node.end_lineno or 0) for node in raises)
