"""What a Python file defines, imports and sets, learned without running it."""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.basics.errors import InputError

Function = ast.FunctionDef | ast.AsyncFunctionDef
MAX_BRANCHES = 900

# Import names that differ from the name of their distribution.
DISTRIBUTIONS = {
    "Bio": "biopython",
    "IPython": "ipython",
    "PIL": "pillow",
    "absl": "absl-py",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "google.protobuf": "protobuf",
    "git": "gitpython",
    "haiku": "dm-haiku",
    "mpl_toolkits": "matplotlib",
    "mujoco.mjx": "mujoco-mjx",
    "orbax": "orbax-checkpoint",
    "ott": "ott-jax",
    "pkg_resources": "setuptools",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "tree": "dm-tree",
    "yaml": "pyyaml",
}


def parse_source(path: Path, source: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, str(path))
    except SyntaxError as error:
        raise InputError(
            f"{path}:{error.lineno or 1}: is not valid Python ({error.msg}); mend that line."
        ) from None
    except (RecursionError, MemoryError):
        raise InputError(f"{path}:1: is nested too deeply to parse; flatten it.") from None
    # Only a chain of `elif`s nests so deeply: Python itself allows 100 levels of indentation.
    if source.count("elif") > MAX_BRANCHES:
        _refuse_long_chains(path, tree)
    return tree


def _refuse_long_chains(path: Path, tree: ast.Module) -> None:
    depths: dict[ast.AST, int] = {}
    for node in statements(tree):
        if isinstance(node, ast.If) and node.orelse:
            depths[node.orelse[0]] = depths.get(node, 0) + 1
            if depths[node.orelse[0]] > MAX_BRANCHES:
                raise InputError(
                    f"{path}:{node.lineno}: this `if` has over {MAX_BRANCHES} branches; "
                    "use a dict or `match`."
                )


@contextmanager
def refusing_deep_code(path: Path | str) -> Iterator[None]:
    """Turns a RecursionError into bad input: Python parses deeper code than it can walk."""
    try:
        yield
    except RecursionError:
        raise InputError(f"{path}:1: is nested too deeply to read; flatten it.") from None


def top_level_functions(tree: ast.Module) -> dict[str, Function]:
    return {node.name: node for node in tree.body if isinstance(node, Function)}


def needs_arguments(function: Function) -> bool:
    arguments = function.args
    positional = len(arguments.posonlyargs) + len(arguments.args)
    return positional > len(arguments.defaults) or None in arguments.kw_defaults


def imported_modules(tree: ast.Module, *, optional: bool = True) -> set[str]:
    """Dotted names of all that is imported, the standard library left out.

    Without `optional`, only what is imported whenever the file is: not under `try`, `if` or `def`.
    """
    names: set[str] = set()
    nodes = statements(tree) if optional else tree.body
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return {name for name in names if name.partition(".")[0] not in sys.stdlib_module_names}


def distribution_of(module: str) -> str:
    parts = module.split(".")
    known = DISTRIBUTIONS.get(".".join(parts[:2])) or DISTRIBUTIONS.get(parts[0])
    return known or canonicalize_name(parts[0].strip("_"))


def modules_of(distribution: str) -> set[str]:
    """The top-level names that a distribution is likely to be imported by."""
    known = {module for module, name in DISTRIBUTIONS.items() if name == distribution}
    return {module for module in known if "." not in module} | {distribution.replace("-", "_")}


def is_neighbour(module: str, script: Path) -> bool:
    """Whether Python would take the module from the script's own folder."""
    stem = os.path.join(os.path.dirname(script), module.partition(".")[0])
    return os.path.exists(f"{stem}.py") or os.path.exists(f"{stem}/__init__.py")


def statements(root: ast.AST) -> Iterator[ast.AST]:
    """Every statement, however deep. Several times quicker than ast.walk."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            children = getattr(node, block, ())
            yield from children
            waiting += children


def is_main_guard(node: ast.AST) -> bool:
    tests = ("__name__ == '__main__'", "'__main__' == __name__")
    return isinstance(node, ast.If) and ast.unparse(node.test) in tests


def modules_imported_by(node: ast.AST) -> list[str]:
    """Of an import statement; a relative one starts with its dots."""
    if isinstance(node, ast.ImportFrom):
        return ["." * node.level + (node.module or "")]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def is_third_party_import(node: ast.AST) -> bool:
    packages = (module.lstrip(".").partition(".")[0] for module in modules_imported_by(node))
    return any(package not in sys.stdlib_module_names for package in packages)


def future_imports_end(tree: ast.Module) -> int:
    """The last line of the docstring and `__future__` imports, which nothing may precede; or 0."""
    opening = tree.body[:1] if ast.get_docstring(tree) is not None else []
    opening += [node for node in tree.body if modules_imported_by(node) == ["__future__"]]
    return max((node.end_lineno or 0 for node in opening), default=0)


def executed(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it in the order written, but for the bodies of functions."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def variables_set_by(node: ast.AST) -> dict[str, str | None]:
    """What one assignment or call puts in os.environ; None for a value that is computed."""
    pairs: list[tuple[ast.expr | None, ast.expr]] = []
    if isinstance(node, ast.Assign):
        targets = [target for target in node.targets if isinstance(target, ast.Subscript)]
        pairs = [(target.slice, node.value) for target in targets if _is_environ(target.value)]
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        method = node.func.attr if _is_environ(node.func.value) else ""
        if method == "setdefault" and len(node.args) == 2:
            pairs = [(node.args[0], node.args[1])]
        elif method == "update":
            for table in (argument for argument in node.args if isinstance(argument, ast.Dict)):
                pairs += zip(table.keys, table.values, strict=True)
            pairs += [(ast.Constant(keyword.arg), keyword.value) for keyword in node.keywords]
    return {name: _text(value) for key, value in pairs if (name := _text(key))}


def first_line(node: ast.stmt) -> int:
    """The number of a statement's first line, counting its decorators."""
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _is_environ(node: ast.expr) -> bool:
    return ast.unparse(node) in ("os.environ", "environ")


def _text(node: ast.expr | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def parsed(code: str) -> ast.Module | None:
    """The tree of a whole, valid program; None for any other text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
            # The parser alone lets through a stray `return`.
            compile(tree, "report", "exec", dont_inherit=True)
            return tree
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def is_import(node: ast.AST) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)
