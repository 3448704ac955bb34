"""Check each trace as it ends, and turn the tracers that survive it into findings."""

from __future__ import annotations

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from types import CodeType, FrameType
from typing import Any

from .blame import Blame, blame
from .chains import Spelling, spell
from .holders import Chain, HolderSearch, release_snapshots, still_alive
from .hooks import Internals
from .naming import Namer
from .places import PROBE, SourceFiles
from .roots import running_frames
from .tracers import Birth, Ledger

_MOST_TRACERS_LISTED = 20


class Detector:
    def __init__(self, jax: Any, script: str, on_finding: Callable[[], None]) -> None:
        self.findings = Findings()
        self.faults: list[str] = []
        self._on_finding = on_finding
        self._internals = Internals.find()
        self._places = SourceFiles(script, os.path.dirname(jax.__file__))
        self.ledger = Ledger(self._places)
        self._namer = Namer(self.ledger, self._internals.pytree_registry)
        self._repeats: dict[object, int] = {}
        self._leaking_sites: set[object] = set()
        self._one_search_at_a_time = threading.RLock()

        self._internals.on_new_trace(self._on_new_trace)
        self._internals.on_new_tracer(self._on_new_tracer)
        self._internals.on_trace_end(self._on_trace_end)
        self._internals.on_breakpoint(self._on_breakpoint)
        self._internals.around_differentiation(self._begin_differentiation)
        # Besides marking the end of each trace, this turns off caches that JAX knows to hold some.
        jax.config.update("jax_check_tracer_leaks", True)

    def check_what_remains(self) -> None:
        """Catch the leaks of traces that JAX does not check, or that ended in an exception."""
        self._repeats.clear()
        self._check(list(self.ledger.births.values()), jax_may_hold_them=True)

    def _on_new_trace(self, trace: object, frame: FrameType) -> None:
        self._namer.expect_call(self.ledger.add_trace(trace, frame))

    def _on_new_tracer(self, tracer: object, trace: object, frame: FrameType) -> None:
        scope = self.ledger.scope_of(trace)
        if scope is not None:
            self.ledger.add_tracer(tracer, scope, frame)
            self._namer.note_tracer(scope)

    def _on_breakpoint(self, variables: list[object], code: CodeType) -> None:
        for birth in filter(None, map(self.ledger.births.get, map(id, variables))):
            birth.taken_for_breakpoint = code

    def _on_trace_end(self, ended: object) -> None:
        scope = self.ledger.scope_of(ended)
        if scope is not None:
            self._check(list(scope.births.values()))
            return
        births = dict(self.ledger.births)
        keys = list(self._internals.sublevel_members(ended, [b.tracer() for b in births.values()]))
        self._check([births[key] for key in keys])

    def _begin_differentiation(self) -> Callable[[], None]:
        start, thread = self.ledger.next_serial(), threading.get_ident()

        def check() -> None:
            births = list(self.ledger.births.values())
            inner = [b for b in births if b.scope.serial > start and b.scope.thread == thread]
            self._check(inner, jax_may_hold_them=True)

        return check

    def _check(self, births: Iterable[Birth], jax_may_hold_them: bool = False) -> None:
        alive = still_alive(births, generations=(0, 1))
        site = frozenset((b.scope.defined_at, b.argument, b.made_at) for b in alive)
        if self._is_routine(site):
            for birth in alive:
                birth.is_explained = site in self._leaking_sites
            return
        alive = still_alive(alive, generations=(2,))
        if not alive:
            return
        profile_hook = sys.getprofile()
        with self._one_search_at_a_time:
            try:
                if callable(profile_hook):
                    sys.setprofile(None)
                self._explain(alive, jax_may_hold_them)
            except Exception:  # A fault of ours must not pass for one of the program's.
                self.faults.append(traceback.format_exc())
            finally:
                if callable(profile_hook):
                    sys.setprofile(profile_hook)
        self._repeats.setdefault(site, 1)
        if any(birth.is_explained for birth in alive):
            self._leaking_sites.add(site)
        self._on_finding()

    def _is_routine(self, site: object) -> bool:
        """A leak in a loop is searched for on its 2nd, 4th, 8th... turn, not on every one."""
        if site not in self._repeats:
            return False
        self._repeats[site] += 1
        return bin(self._repeats[site]).count("1") > 1

    def _explain(self, births: list[Birth], jax_may_hold_them: bool) -> None:
        described = {birth: describe(birth, self._places) for birth in births}
        released = release_snapshots(births, self.ledger)
        chains = {birth: Chain(root, [None]) for birth, root in released.items()}
        if any(birth.tracer() is not None for birth in births):
            search = HolderSearch(births, self.ledger, self._internals.trace_types)
            chains.update(
                search.from_user_and_libraries() if jax_may_hold_them else search.from_everywhere()
            )
        is_pytree_node = self._namer.is_pytree_node
        frames = current_frames(self._places)
        for birth in sorted(chains, key=lambda birth: (birth.argument is None, birth.serial)):
            verdict = blame(chains[birth], birth, self._places, is_pytree_node)
            if not (jax_may_hold_them and verdict.is_kept_by_jax):
                tracer = described.get(birth) or describe(birth, self._places)
                spelling = spell(chains[birth], is_pytree_node, verdict.is_from_breakpoint)
                self.findings.add(tracer, spelling, verdict, frames)
                birth.is_explained = True
        if not jax_may_hold_them:
            for birth in births:
                birth.is_explained = True


def describe(birth: Birth, places: SourceFiles) -> dict[str, Any]:
    scope = birth.scope
    is_intermediate = birth.argument is None
    made_at = birth.made_at if is_intermediate else None
    user_line = birth.user_line if is_intermediate and birth.user_line != made_at else None
    return {
        "transformation": scope.transformation,
        "function": scope.function,
        "defined_at": scope.defined_at,
        "argument": birth.argument,
        "aval": _spell_aval(birth.tracer()),
        "made_at": places.line(*made_at) if made_at else None,
        "called_from": places.line(*user_line) if user_line else None,
    }


def current_frames(places: SourceFiles) -> list[str]:
    """The stack as `path:function`: the traceback that JAX's own error would have had."""
    codes = [frame.f_code for frame in running_frames()]
    codes = [code for code in codes if places.of_code(code).owner != PROBE]
    return list(dict.fromkeys(f"{places.of_code(code).path}:{code.co_name}" for code in codes))


def _spell_aval(tracer: Any) -> str:
    aval = tracer.aval
    if hasattr(aval, "dtype") and hasattr(aval, "shape"):
        return f"{aval.dtype}[{','.join(map(str, aval.shape))}]"
    return type(aval).__name__


class Findings:
    def __init__(self) -> None:
        self._leaks: dict[tuple[str, str], dict[str, Any]] = {}

    def add(
        self, tracer: dict[str, Any], spelling: Spelling, blame: Blame, frames: list[str]
    ) -> None:
        leak = self._leaks.setdefault(
            (spelling.container, blame.owner),
            {
                **tracer,
                "holder": spelling.chain,
                "owner": blame.owner,
                "owner_at": blame.at,
                "kept_by_jax": blame.is_kept_by_jax,
                "count": 0,
                "tracers": [],
                "frames": frames,
            },
        )
        leak["count"] += 1
        # A function traced again leaks the same value again, which is not worth a second line.
        if tracer not in leak["tracers"] and len(leak["tracers"]) < _MOST_TRACERS_LISTED:
            leak["tracers"].append(tracer)

    def as_data(self) -> list[dict[str, Any]]:
        return list(self._leaks.values())
