"""Supplies what reports leave out of their code: imports, a call, and a meaning for exit codes."""

import ast
import re
from itertools import pairwise

from harness.corpus.names import mentioned, unbound
from harness.corpus.script import first_line, is_import, is_main_guard, needs_arguments
from harness.corpus.user_files.layout import Layout

_MODULES = "jax numpy scipy optax flax equinox diffrax numpyro lineax optimistix jaxopt chex"
_STANDARD = "math os sys time functools itertools dataclasses operator pickle timeit"
_ALIASES = {
    "jnp": "jax.numpy",
    "np": "numpy",
    "onp": "numpy",
    "jr": "jax.random",
    "jrandom": "jax.random",
    "jsp": "jax.scipy",
    "jtu": "jax.tree_util",
    "sp": "scipy",
    "eqx": "equinox",
    "eqxi": "equinox.internal",
    "dfx": "diffrax",
    "lx": "lineax",
    "optx": "optimistix",
    "dist": "numpyro.distributions",
    "ft": "functools",
    "plt": "matplotlib.pyplot",
}
_FROM = {
    "jax": "lax jit grad vmap pmap jvp vjp jacfwd jacrev hessian value_and_grad random tree_util "
    "custom_jvp custom_vjp make_jaxpr",
    "jax.sharding": "Mesh NamedSharding PartitionSpec",
    "jax.experimental": "checkify sparse",
    "jax.test_util": "check_grads",
    "flax": "nnx",
    "functools": "partial",
    "dataclasses": "dataclass",
    "typing": "NamedTuple Any Callable Optional",
}
USUAL_IMPORTS = {
    **{name: f"import {name}" for name in f"{_MODULES} {_STANDARD}".split()},
    **{alias: f"import {module} as {alias}" for alias, module in _ALIASES.items()},
    **{n: f"from {module} import {n}" for module, names in _FROM.items() for n in names.split()},
    "P": "from jax.sharding import PartitionSpec as P",
    "nn": "from flax import linen as nn",
    "display": "display = print",
}
_ZERO = r"(?:exits?|exit code|status|returns?|code)\b[^.\n\d]{0,20}0\b"
_BUG = r"(?<!no )(?<!not )\b(?:bug|defect|reproduc|found|present|mismatch|confirm|trigger)"
_ZERO_MEANS_BUG = re.compile(
    rf"{_ZERO}[^.,;\n\d]{{0,60}}{_BUG}|{_BUG}[^.,;\n\d]{{0,40}}{_ZERO}", re.I
)
_BUG_THEN_ZERO = re.compile(rf"print\(.{{0,40}}{_BUG}.*\n\s*(?:[\w.]*exit\(0\)|return 0)", re.I)
_FINDS_A_FAULT = re.compile(
    r"^not (?!.*(bug|bad|wrong|mismatch|fail|isnan))"
    r"|^(?!not ).*( != | > |isnan|bug|bad|wrong|mismatch)"
)
_EXITS = ("sys.exit", "exit", "quit", "SystemExit")
_CATCHING_EXIT = "except SystemExit as stop:\n    status = stop.code or 0"


def with_imports(program: str) -> str:
    """Adds the usual import of each well-known name that it lacks, like `jnp`."""
    tree = ast.parse(program)
    has_star = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree))
    known = ("jax", "jnp", "np") if has_star else USUAL_IMPORTS
    missing = unbound(tree)
    return with_statements(program, [USUAL_IMPORTS[name] for name in known if name in missing])


def with_lazy_annotations(program: str) -> str:
    """Keeps annotations from being evaluated, if one names a type that the report left out."""
    tree = ast.parse(program)
    fields = ("annotation", "returns")
    annotations = (getattr(node, field, None) for node in ast.walk(tree) for field in fields)
    named = {name for each in annotations if each for name in mentioned(each)}
    if "__future__" in program or not named & unbound(tree):
        return program
    return f"from __future__ import annotations\n{program}"


def with_statements(program: str, statements: list[str]) -> str:
    """Inserts them at the top, but after the variables that a script sets before its imports."""
    lines, start = program.split("\n"), 0
    for node in ast.parse(program).body:
        text = ast.unparse(node)
        if re.match(r"os\.environ|from __future__|['\"]", text):
            start = node.end_lineno or 0
        elif not re.fullmatch(r"import (os|sys)(, \w+)*", text):
            break
    early = [line for line in statements if line == "import os" and "__future__" not in program]
    later = [line for line in statements if line not in early]
    return "\n".join([*early, *lines[:start], *later, *lines[start:]])


def with_calls(program: str) -> str:
    """Calls what the code only defines. `test_*` names are changed, as a case keeps those."""
    tree = ast.parse(program)
    layout = Layout(tree)
    called = {ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    idle = [
        n for n in tree.body if layout.only_defines and getattr(n, "name", "") in layout.uncalled
    ]
    calls = []
    for node in [*layout.tests, *idle]:
        if isinstance(node, ast.FunctionDef) and not needs_arguments(node):
            if f"{node.name}()" not in called:
                calls.append(f"{node.name}()")
        elif isinstance(node, ast.ClassDef):
            tests = [
                n for n in node.body if isinstance(n, ast.FunctionDef) and n.name[:4] == "test"
            ]
            form = "{}({!r}).debug()" if node.bases else "{}().{}()"
            calls += [form.format(node.name, t.name) for t in tests if len(t.args.args) == 1]
    lines = program.rstrip("\n").split("\n")
    for node in reversed(tree.body):
        if calls and is_main_guard(node) and ".main(" in ast.unparse(node):
            del lines[node.lineno - 1 : node.end_lineno]
    program = "\n".join([*lines, *calls, ""])
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
            program = re.sub(rf"(?<![\w.]){node.name}\b", f"check_{node.name[5:]}", program)
    return program


def with_exit_as_assertion(program: str, text: str) -> str:
    """Turns a checker's exit code into an assertion, since a scenario may not exit.

    Some exit with 0 when they have found the bug, which the report's `text` may tell.
    """
    tree = ast.parse(program)
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    if not any(ast.unparse(function) in _EXITS for function in calls):
        return program
    said = "\n".join([text, *re.findall(r"#.*", program), ast.get_docstring(tree) or ""])
    is_inverted = _ZERO_MEANS_BUG.search(said) or _BUG_THEN_ZERO.search(program)
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and re.search(
            r"(exit\(0\)|return 0)$", ast.unparse(node.body[-1])
        ):
            is_inverted = is_inverted or _FINDS_A_FAULT.search(ast.unparse(node.test))
        elif isinstance(node, ast.ExceptHandler) and "Import" in ast.unparse(node.type or node):
            # Else a missing package would end the checker, and pass for an answer.
            node.body = [ast.Raise()] if "exit(" in ast.unparse(node) else node.body
    check = (
        "assert status != 0, 'the checker found the bug'"
        if is_inverted
        else "assert status == 0, f'the checker ended with status {status}'"
    )
    attempt, assertion = ast.parse(f"try:\n    status = 0\n{_CATCHING_EXIT}\n{check}").body
    assert isinstance(attempt, ast.Try)
    body: list[ast.stmt] = []
    for node in tree.body:
        body += node.body if isinstance(node, ast.If) and is_main_guard(node) else [node]
    is_top = [is_import(n) or isinstance(n, ast.FunctionDef | ast.ClassDef) for n in body]
    split = max((n + 1 for n, top in enumerate(is_top) if top), default=0)
    attempt.body[:0] = body[split:]
    return ast.unparse(ast.Module([*body[:split], attempt, assertion], [])) + "\n"


def exit_assertion(program: str) -> int | None:
    """Which top-level statement is the one that `with_exit_as_assertion` added, counted from 0."""
    for number, (above, node) in enumerate(pairwise(ast.parse(program).body), 1):
        if isinstance(node, ast.Assert) and ast.unparse(above).endswith(_CATCHING_EXIT):
            return number
    return None


def without_exit_assertion(program: str) -> str:
    """Drops a checker's assertion on its exit code, for when its wrong value gets a surer one."""
    lines = program.split("\n")
    if number := exit_assertion(program):
        node = ast.parse(program).body[number]
        del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines)


def up_to(program: str, failing: int) -> str:
    """The program as far as that top-level statement, and the assertions right after it."""
    rest = ast.parse(program).body[failing + 1 :]
    dropped = next((node for node in rest if not isinstance(node, ast.Assert)), None)
    return "\n".join([*program.split("\n")[: first_line(dropped) - 1], ""]) if dropped else program


def completed(program: str, text: str = "") -> str:
    """The program with the imports, the call and the assertion that a report left out."""
    return with_exit_as_assertion(with_calls(with_lazy_annotations(with_imports(program))), text)
