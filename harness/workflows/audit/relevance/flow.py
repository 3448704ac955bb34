"""What each name in some code may stand for.

It follows assignments, arguments into parameters, and imports between the files. It ignores the
order of statements and tells no two callers apart, so it may find too much. A value that is read
from a file, a flag or another object's attribute is lost, so it may find too little.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from harness.workflows.audit.usage import SourceFile, meanings

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
# A search gives up after so many nodes, so that a large project takes linear time.
MAX_STEPS = 400
# A function that is passed on as an argument is found in the second round.
_ROUNDS = 2


@dataclass(eq=False)
class Scope:
    file: SourceFile
    node: Function | ast.ClassDef | None = None
    outer: "Scope | None" = None
    # A class has `self.x` as ".x".
    bound: dict[str, dict[ast.AST, None]] = field(default_factory=lambda: defaultdict(dict))
    returns: list[ast.AST] = field(default_factory=list)


@dataclass(frozen=True)
class Arguments:
    positional: Sequence[ast.expr] = ()
    keywords: Sequence[ast.keyword] = ()


def closure(
    start: Iterable[ast.AST], step: Callable[[ast.AST], Iterable[ast.AST]]
) -> list[ast.AST]:
    """The start, and all that steps lead to, the nearest first."""
    found = list(start)
    seen = set(found)
    for node in found:
        if len(found) > MAX_STEPS:
            break
        new = [each for each in dict.fromkeys(step(node)) if each not in seen]
        seen.update(new)
        found += new
    return found


class Flow:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.scope_of: dict[ast.AST, Scope] = {}
        self.inner: dict[ast.AST, Scope] = {}
        self.calls: list[ast.Call] = []
        # By a function's definition or a name of it, the arguments of each call.
        self.called_with: dict[ast.AST, dict[ast.Call, Arguments]] = defaultdict(dict)
        self._modules: dict[str, list[Scope]] = defaultdict(list)
        self._imported_from: dict[ast.AST, str] = {}
        self._sources: dict[ast.AST, list[ast.AST]] = {}
        for file in files:
            top = Scope(file)
            self._modules[file.path.stem].append(top)
            for tree in file.cells.values():
                self._read(tree, top)
        for _ in range(_ROUNDS):
            for call in self.calls:
                self._pass_arguments(call)
            self._sources.clear()

    def full_names(self, node: ast.AST) -> list[str]:
        """The imported dotted names that an expression may mean."""
        if not isinstance(node, ast.Name | ast.Attribute):
            return []
        return list(meanings(node, self.scope_of[node].file.aliases))

    def last_name(self, node: ast.AST) -> str:
        """`grad` of `jax.grad`, also where it was imported under another name."""
        if isinstance(node, ast.Attribute):
            return node.attr
        if isinstance(node, ast.Name):
            return next(iter(self.full_names(node)), node.id).rpartition(".")[2]
        return ""

    def sources(self, node: ast.AST) -> list[ast.AST]:
        """What a name was given: values, arguments, definitions and imports."""
        if not isinstance(node, ast.Name | ast.Attribute):
            return []
        if node not in self._sources:
            self._sources[node] = list(self._look_up(node))
        return self._sources[node]

    def choices(self, node: ast.AST) -> list[ast.AST]:
        """What an expression may be, in one step."""
        match node:
            case ast.IfExp(body=body, orelse=other):
                return [body, other]
            case ast.BoolOp(values=values):
                return list(values)
        return self.sources(node)

    def functions(self, node: ast.AST) -> list[ast.AST]:
        """What may run when an expression is called. `jit(f)` counts as `f`."""

        def step(each: ast.AST) -> list[ast.AST]:
            if not isinstance(each, ast.Call):
                return self.choices(each)
            own = [self.inner[f] for f in self.sources(each.func) if f in self.inner]
            return [value for scope in own for value in scope.returns] or list(each.args[:1])

        return closure([node], step)

    def _read(self, tree: ast.Module, top: Scope) -> None:
        stack: list[tuple[ast.AST, Scope]] = [(tree, top)]
        while stack:
            node, scope = stack.pop()
            self.scope_of[node] = scope
            if isinstance(node, Function | ast.ClassDef):
                scope = self._enter(node, scope)
            elif isinstance(node, ast.Call):
                self.calls.append(node)
            elif not isinstance(node, ast.Name | ast.Attribute | ast.Constant):
                self._read_binding(node, scope)
            stack += [(child, scope) for child in ast.iter_child_nodes(node)]

    def _enter(self, node: Function | ast.ClassDef, outer: Scope) -> Scope:
        scope = self.inner[node] = Scope(outer.file, node, outer)
        if isinstance(node, ast.Lambda):
            scope.returns.append(node.body)
        else:
            outer.bound[node.name][node] = None
        if isinstance(node, ast.ClassDef):
            return scope
        spec = node.args
        positional = [*spec.posonlyargs, *spec.args]
        for parameter in filter(None, [*positional, *spec.kwonlyargs, spec.vararg, spec.kwarg]):
            scope.bound[parameter.arg][parameter] = None
        defaults = [
            *zip(reversed(positional), reversed(spec.defaults), strict=False),
            *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
        ]
        for parameter, default in defaults:
            if default:
                scope.bound[parameter.arg][default] = None
        if isinstance(outer.node, ast.ClassDef) and "self" in scope.bound:
            scope.bound["self"][outer.node] = None
        return scope

    def _read_binding(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._bind(target, value, scope)
            case (
                ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.AugAssign(target=target, value=value)
                | ast.NamedExpr(target=target, value=value)
                | ast.For(target=target, iter=value)
                | ast.comprehension(target=target, iter=value)
                | ast.withitem(optional_vars=ast.expr() as target, context_expr=value)
            ):
                self._bind(target, value, scope)
            case ast.Return(value=ast.expr() as value) | ast.Yield(value=ast.expr() as value):
                scope.returns.append(value)
            case ast.Import(names=names) | ast.ImportFrom(names=names):
                for alias in names:
                    scope.bound[alias.asname or alias.name.partition(".")[0]][alias] = None
                    self._imported_from[alias] = getattr(node, "module", None) or ""

    def _bind(self, target: ast.expr, value: ast.expr, scope: Scope) -> None:
        match target:
            case ast.Name(id=name):
                scope.bound[name][value] = None
            case ast.Attribute(value=ast.Name(id="self"), attr=name) if scope.outer:
                scope.outer.bound[f".{name}"][value] = None
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                values = getattr(value, "elts", [])
                if len(values) != len(parts):
                    values = [value] * len(parts)
                for part, its in zip(parts, values, strict=True):
                    self._bind(part, its, scope)

    def _look_up(self, node: ast.Name | ast.Attribute) -> Iterator[ast.AST]:
        if isinstance(node, ast.Name):
            for value in self._given(node):
                yield value
                if isinstance(value, ast.alias):
                    yield from self._in_module(self._imported_from[value], value.name, node)
        elif isinstance(node.value, ast.Name):
            for owner in self._given(node.value):
                if isinstance(owner, ast.ClassDef):
                    bound = self.inner[owner].bound
                    yield from (*bound.get(node.attr, ()), *bound.get(f".{node.attr}", ()))
                elif isinstance(owner, ast.alias):
                    yield from self._in_module(owner.name, node.attr, node)

    def _given(self, name: ast.Name) -> list[ast.AST]:
        own = self.scope_of[name]
        scope: Scope | None = own
        while scope:
            is_visible = scope is own or not isinstance(scope.node, ast.ClassDef)
            if is_visible and name.id in scope.bound:
                return list(scope.bound[name.id])
            scope = scope.outer
        return []

    def _in_module(self, module: str, name: str, user: ast.AST) -> list[ast.AST]:
        """A name at the top of another file: the nearest file that is called like the module."""
        file = self.scope_of[user].file
        tops = self._modules.get(module.rpartition(".")[2], [])
        tops = [top for top in tops if name in top.bound and top.file is not file]
        if not tops:
            return []
        nearest = max(tops, key=lambda top: len({*file.path.parents} & {*top.file.path.parents}))
        return list(nearest.bound[name])

    def _pass_arguments(self, call: ast.Call) -> None:
        callee, given = call.func, Arguments(call.args, call.keywords)
        if call.args and self.last_name(callee) in ("partial", "Partial"):
            callee, given = call.args[0], Arguments(call.args[1:], call.keywords)
        for function in self.functions(callee):
            self.called_with[function][call] = given
            if isinstance(function, ast.ClassDef):
                function = next(iter(self.inner[function].bound.get("__init__", ())), function)
            if isinstance(function, Function):
                self._bind_parameters(function, given)

    def _bind_parameters(self, function: Function, given: Arguments) -> None:
        spec, bound = function.args, self.inner[function].bound
        names = [each.arg for each in (*spec.posonlyargs, *spec.args) if each.arg != "self"]
        for place, value in enumerate(given.positional):
            if place < len(names):
                bound[names[place]][value] = None
            elif spec.vararg:
                bound[spec.vararg.arg][value] = None
        for keyword in given.keywords:
            if keyword.arg and keyword.arg in (*names, *(each.arg for each in spec.kwonlyargs)):
                bound[keyword.arg][keyword.value] = None
            elif spec.kwarg:
                bound[spec.kwarg.arg][keyword if keyword.arg else keyword.value] = None
