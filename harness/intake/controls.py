"""Derives controls: the same program without what may trigger the bug. A run says which pass."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from harness.corpus.case import Role
from harness.intake.references import NO_JIT, with_loops


@dataclass(frozen=True)
class SideScenario:
    """A scenario beside the bug's."""

    name: str
    role: Role
    # A whole program; empty where it is the bug's own, with other variables.
    code: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)


def derived_controls(
    code: str, variables: Mapping[str, str], failing: int | None
) -> Iterator[SideScenario]:
    """Possible controls, nearest first. `failing` counts the top-level statement that raised."""
    if variables:
        yield SideScenario("test_without_the_variables", Role.CONTROL)
    if failing and (start := _working_start(code, failing)):
        yield SideScenario("test_the_part_that_works", Role.CONTROL, start, variables)
    if re.search(r"jit\b", code):
        yield SideScenario("test_without_jit", Role.CONTROL, "", {**variables, **NO_JIT})
    if (looping := with_loops(code)) != code:
        yield SideScenario("test_without_vmap", Role.CONTROL, looping, variables)


def _working_start(code: str, failing: int) -> str:
    """Reports often show a call that works, and then its like that fails."""
    body = ast.parse(code).body
    if failing >= len(body) or not isinstance(body[failing], ast.Expr | ast.Assign | ast.Assert):
        return ""
    used = _used(body[failing])
    earlier = (node for node in body[:failing] if type(node) is type(body[failing]))
    if not used or not any(2 * len(_used(node) & used) >= len(used) for node in earlier):
        return ""
    return "\n".join(code.split("\n")[: body[failing].lineno - 1]) + "\n"


def _used(statement: ast.stmt) -> set[str]:
    """The functions that it calls or passes on."""
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    named = [part for call in calls for part in (call.func, *call.args[:1])]
    texts = {ast.unparse(part) for part in named if isinstance(part, ast.Name | ast.Attribute)}
    return {
        text for text in texts if not re.fullmatch(r"print|j?np\.(array|ones|zeros|arange)", text)
    }
