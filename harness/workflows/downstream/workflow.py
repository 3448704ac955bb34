"""Runs each listed library's own tests on the JAX before the target, and on the target."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.basics.clock import now
from harness.basics.errors import HarnessError, InputError, Interrupted, suggest
from harness.basics.files import digest
from harness.corpus.matrix import Downstream
from harness.plan.columns import LATEST
from harness.plan.options import Effect
from harness.workflows.downstream.stored import FOLDER, Tested, read_tested, write_tested
from harness.workflows.shared.session import Session
from harness.workflows.shared.shards import parse_shard
from harness.workflows.upgrade.model import Origin, Stop, Upgrade
from harness.workflows.upgrade.project import target_of
from harness.workflows.upgrade.workflow import DEFAULT_TIMEOUT, UpgradeOptions, upgrade


@dataclass(frozen=True)
class DownstreamOptions:
    names: tuple[str, ...] = ()
    first: str = ""
    last: str = LATEST
    shard: str | None = None
    out: Path = FOLDER
    budget: float | None = None
    timeout: float = DEFAULT_TIMEOUT


def downstream(session: Session, options: DownstreamOptions) -> Iterator[Tested]:
    """Gives each library's answer once it is stored. A stored one to the same question serves."""
    libraries = _chosen(session, options)
    earlier = {each.name: read_tested(options.out, each.name) for each in libraries}
    target = target_of(session, options.last).name
    listed = tuple(each.name for each in session.matrix.downstream)
    deadline = time.monotonic() + (math.inf if options.budget is None else options.budget)
    for library in libraries:
        unanswered = Upgrade(library.name, options.first, target, Origin.RELEASE_BEFORE)
        tested = Tested(library.name, "", now(), listed, "", unanswered)
        try:
            tested = replace(tested, version=_latest(session, library.name))
            question = _question(session, library, tested.version, options.first, target)
            stored = earlier[library.name]
            if stored and question and stored.question == question and not session.options.fresh:
                session.observer.note(f"{library.name}: as on {stored.date[:10]}; --fresh runs it")
                tested = replace(stored, listed=listed)
            elif time.monotonic() >= deadline:
                yield replace(tested, answer=replace(unanswered, stopped_by=Stop.BUDGET))
                continue
            else:
                answer = _upgraded(session, library, tested.version, options, deadline)
                is_whole = not (answer.stopped_by or answer.obstacle)
                tested = replace(tested, question=question if is_whole else "", answer=answer)
        except HarnessError as error:
            unanswered.obstacle = str(error)
        except Interrupted:
            unanswered.stopped_by = Stop.INTERRUPT
        if tested.answer.stopped_by is Stop.INTERRUPT:
            yield tested
            return
        write_tested(options.out, tested)
        yield tested


def _chosen(session: Session, options: DownstreamOptions) -> list[Downstream]:
    matrix = session.matrix
    known = [each.name for each in matrix.downstream]
    if not known:
        raise InputError(f"{matrix.path}: lists no library; add a line like 'downstream: [optax]'.")
    names = list(map(canonicalize_name, options.names))
    for name in names:
        if name not in known:
            raise InputError(f"{matrix.path}: lists no library {name!r}; {suggest(name, known)}")
    chosen = [each for each in matrix.downstream if each.name in names or not names]
    if options.shard is None:
        return chosen
    shard = parse_shard(options.shard)
    return chosen[shard.index - 1 :: shard.count]


def _latest(session: Session, name: str) -> str:
    releases = [r for r in session.environments.releases(name, current=True) if r.is_regular]
    if not releases:
        raise HarnessError(f"the index has no release of {name}")
    return releases[-1].version


def _question(session: Session, library: Downstream, *versions: str) -> str:
    # A checkout changes under its name.
    if session.options.extras:
        return ""
    return digest(repr(library), versions, session.options.given(Effect.VERSIONS, Effect.PROGRAM))


def _upgraded(
    session: Session, library: Downstream, version: str, options: DownstreamOptions, deadline: float
) -> Upgrade:
    tag = library.tag.replace("{version}", version)
    folder = session.environments.release_sources.get(
        library.name, version, library.repository, tag
    )
    own = UpgradeOptions(
        folder,
        options.first,
        options.last,
        library.tests,
        budget=None if options.budget is None else max(deadline - time.monotonic(), 0),
        timeout=options.timeout,
        as_of_today=True,
        extras=library.extras,
        no_test_deps=not library.test_deps,
    )
    return upgrade(session, own)
