"""Asks the installed JAX for its public names, its settings' defaults, and its draws from a key."""

from __future__ import annotations

import importlib
import pkgutil
import sys
import types
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Programs, tests and kernels for other hardware, which are slow to import or run when imported.
LEFT_OUT = {"tools", "tests", "examples", "example", "collect_profile", "ops.gpu", "ops.tpu"}
LEFT_OUT |= {"mosaic", "jax2tf", "array_serialization"}
# What a module imports for its own use, and nobody takes from it.
BORROWED_FROM = ("typing", "functools", "__future__", "collections", "dataclasses", "builtins")
# An object that users treat as a module.
CONFIG = "jax.config"
SAMPLERS: dict[str, Callable[[Any, Any], Any]] = {
    "split": lambda random, key: random.split(key)[1] % 1000,
    "fold_in": lambda random, key: random.fold_in(key, 1) % 1000,
    "uniform": lambda random, key: random.uniform(key, (4,)),
    "normal": lambda random, key: random.normal(key, (4,)),
    "truncated_normal": lambda random, key: random.truncated_normal(key, -2, 2, (4,)),
    "randint": lambda random, key: random.randint(key, (4,), 0, 1000),
    "permutation": lambda random, key: random.permutation(key, 8),
    "gumbel": lambda random, key: random.gumbel(key, (4,)),
}


class Names:
    def __init__(self) -> None:
        self.present: set[str] = set()
        # By name, the words of its warning, or of the error that says where it went.
        self.deprecated: dict[str, str] = {}
        self.gone: dict[str, str] = {}
        # Modules that need a package which is not installed.
        self.unreadable: set[str] = set()
        self.values: dict[str, Any] = {"jax": importlib.import_module("jax")}

    def walk(self, name: str, module: Any) -> None:
        """Looks up each public name of a module, and of the modules in it."""
        files = [info.name for info in pkgutil.iter_modules(getattr(module, "__path__", []))]
        # JAX serves its deprecated names from this table, and `dir` does not list them.
        table = vars(module).get("_deprecations")
        hidden = list(table) if isinstance(table, dict) else []
        if name == CONFIG:
            # Old releases have a module of that name too, for `from jax.config import config`.
            hidden.append("config")
        for attribute in sorted({*dir(module), *files, *hidden}):
            full = f"{name}.{attribute}"
            if attribute.startswith("_") or _is_left_out(full) or _is_setting(full):
                continue
            value = self.look_up(full)
            if _is_borrowed(attribute, value) and attribute not in hidden:
                self.present.discard(full)
            elif full == CONFIG or (isinstance(value, types.ModuleType) and _walks(full, value)):
                self.walk(full, value)

    def look_up(self, name: str) -> Any:
        """Reaches a name as a user would, by attribute or by import. None if it cannot."""
        if name not in self.values:
            parent_name, _, attribute = name.rpartition(".")
            parent = self.look_up(parent_name)
            self.values[name] = None
            if parent_name in self.present or parent_name == "jax":
                self._reach(name, parent, attribute)
        return self.values[name]

    def _reach(self, name: str, parent: Any, attribute: str) -> None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                self.values[name] = _attribute_or_module(parent, attribute, name)
            except Exception as error:
                lacking = error.name if isinstance(error, ModuleNotFoundError) else None
                if lacking and not lacking.startswith("jax"):
                    self.unreadable.add(name)
                else:
                    self.gone[name] = str(error)
                return
        self.present.add(name)
        is_module = isinstance(self.values[name], types.ModuleType)
        for warning in caught:
            words = str(warning.message)
            # A module's import may also warn of the names that it uses itself.
            is_about_it = attribute in words or not is_module
            if is_about_it and issubclass(warning.category, (DeprecationWarning, FutureWarning)):
                self.deprecated.setdefault(name, words)


def _attribute_or_module(parent: Any, attribute: str, name: str) -> Any:
    try:
        return getattr(parent, attribute)
    except AttributeError as error:
        try:
            if name == f"{CONFIG}.config":
                return importlib.import_module(CONFIG).config
            return importlib.import_module(name)
        except ModuleNotFoundError as missing:
            raise (error if name.startswith(missing.name or name) else missing) from None


def _walks(name: str, module: types.ModuleType) -> bool:
    """Whether the module lives under this name, or is one that jax.lib only passes on."""
    return module.__name__ == name or name.rpartition(".")[0] == "jax.lib"


def _is_left_out(name: str) -> bool:
    return any(name.endswith(f".{ending}") for ending in LEFT_OUT) or name.endswith("_test")


def _is_setting(name: str) -> bool:
    return name.startswith(f"{CONFIG}.jax_")


def _is_borrowed(attribute: str, value: Any) -> bool:
    if isinstance(value, types.ModuleType):
        return not value.__name__.startswith("jax")
    home = str(getattr(value, "__module__", ""))
    return home.partition(".")[0] in BORROWED_FROM and hasattr(sys.modules.get(home), attribute)


def _draws(jax: Any) -> dict[str, list[float]]:
    def draw_all() -> dict[str, Any]:
        return {name: draw(jax.random, jax.random.PRNGKey(0)) for name, draw in SAMPLERS.items()}

    return {name: [round(float(x), 5) for x in xs] for name, xs in jax.jit(draw_all)().items()}


def _draws_by_setting(jax: Any, earlier: dict[str, str]) -> dict[str, dict[str, list[float]]]:
    """The draws with each switch whose default has changed set back, one at a time."""
    found = {}
    for name, value in dict(jax.config.values).items():
        if isinstance(value, bool) and earlier.get(name) == repr(not value):
            try:
                jax.config.update(name, not value)
                found[name] = _draws(jax)
            except Exception:
                continue
            finally:
                jax.config.update(name, value)
    return found


def describe_jax(job: dict[str, Any], report: Callable[..., None]) -> None:
    """The job has the `names` that other releases have, and the `settings` of the one before."""
    jax = importlib.import_module("jax")
    # Before any further module adds settings of its own.
    settings = {name: repr(getattr(v, "value", v)) for name, v in jax.config.values.items()}
    helps = {name: meta[2].get("help") or "" for name, meta in jax.config.meta.items()}
    report(settings=settings, helps=helps, draws=_draws(jax))
    report(draws_by_setting=_draws_by_setting(jax, job["settings"]))
    names = Names()
    names.walk("jax", jax)
    asked = [name for name in job["names"] if name not in names.present]
    for name in asked:
        names.values.pop(name, None)
        names.look_up(name)
    report(
        present=sorted(names.present),
        deprecated=names.deprecated,
        gone=names.gone,
        unreadable=sorted(names.unreadable),
        phase="finished",
    )
