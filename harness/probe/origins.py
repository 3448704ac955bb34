"""Sees to it that the column's packages are the ones that run, and not a folder of their name."""

from __future__ import annotations

import sys
from importlib.machinery import PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from typing import Any


def guard_imports(job: dict[str, Any], report: Callable[..., None]) -> None:
    """Patches importing: a guarded package comes from the column, or its double is reported."""
    find = PathFinder.find_spec

    # Not a finder of our own, since import hooks like jaxtyping's ask PathFinder directly.
    def find_spec(_: type, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        found = find(name, path, target)
        installed = find(name, job["roots"]) if name in job["guarded"] else None
        if not (installed and installed.origin and found) or found.origin == installed.origin:
            return found
        # Only a script means what lies beside it. A test file merely lies in a checkout.
        if not job["is_script"]:
            return installed
        report(shadowed=[name, found.origin])
        return found

    PathFinder.find_spec = classmethod(find_spec)  # type: ignore[assignment]
    roots, write = tuple(job["roots"]), SourceFileLoader.set_data

    # A confined run keeps its bytecode in a folder that mirrors the real ones.
    prefix = getattr(sys, "pycache_prefix", None)
    mirrored = tuple(prefix + root for root in roots) if prefix else ()

    # Bytecode of a user's module would litter their folder, and outlive an edit of equal size.
    def set_data(self: SourceFileLoader, path: str, data: Any, **options: Any) -> None:
        if path.startswith(roots) or path.startswith(mirrored):
            write(self, path, data, **options)

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign]
