"""Options that several commands share. Each stands here once."""

import functools
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import click

from harness.basics.errors import InputError
from harness.corpus.conditions import BACKENDS
from harness.plan.options import DECLARATIONS, Options

Command = Callable[..., Any]
# A value is text, unless its metavar is one of these.
_TYPES: dict[str, Any] = {"FILE": click.Path(path_type=Path), "N": click.IntRange(1)}
# Those that choose among the corpus, and those that give a plain script its signature.
OF_THE_CORPUS = ("matrix", "bundled")
OF_A_SIGNATURE = ("raises", "match")


clone_option = click.option(
    "--clone", is_flag=True, help="To find a commit, clone the project into the cache."
)

backend_option = click.option(
    "--backend",
    type=click.Choice(BACKENDS, case_sensitive=False),
    default="cpu",
    help="Default: cpu.",
)
use_env_option = click.option(
    "--use-env", metavar="PYTHON", help="Run in this environment, as it is."
)


def budget_option(default: float) -> Callable[[Command], Command]:
    return click.option(
        "--budget",
        type=click.FloatRange(0, 1e9),
        default=default,
        metavar="SECONDS",
        help=f"Stop after about this long. Default: {default:g}.",
    )


def shared_options(
    *, only: Collection[str] = DECLARATIONS, without: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Adds the options that `Options` declares, and hands them to the command as one `shared`."""
    chosen = [name for name in DECLARATIONS if name in only and name not in without]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathering(**values: Any) -> Any:
            return command(shared=Options(**{name: values.pop(name) for name in chosen}), **values)

        decorated: Command = gathering
        for name in reversed(chosen):
            decorated = _shared_option(name)(decorated)
        return decorated

    return decorate


def _shared_option(name: str) -> Callable[[Command], Command]:
    flags, metavar, _, help = DECLARATIONS[name]
    default = getattr(Options, name)
    option = functools.partial(click.option, *flags.split(), name, help=help)
    if isinstance(default, bool):
        return option(is_flag=True)
    if isinstance(default, tuple):
        return option(metavar=metavar, multiple=True, help=f"{help} Repeatable.")
    return option(metavar=metavar, default=default, type=_TYPES.get(metavar))


bundled_option = _shared_option("bundled")


def check_use_env(use_env: str | None, jax: object, shared: Options) -> None:
    if use_env is not None and (jax or shared.python or shared.extras):
        raise InputError(
            "--use-env installs nothing; leave out --jax, --package, --python and --with."
        )


json_option = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")


out_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="reports",
    metavar="DIR",
    help="Where the reports go. Default: reports.",
)
history_option = click.option(
    "--history",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Compare with the runs recorded there, and add this one.",
)


def check_folders(out: Path, history: Path | None) -> None:
    """Refuses an --out or --history that cannot be written, before a run is lost to it."""
    _check_writable("--out", out)
    if history:
        _check_writable("--history", history)
        if history.resolve() == out.resolve():
            raise InputError(f"--history: {history} is also --out; give it a folder of its own.")


def _check_writable(flag: str, folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{flag}: {nearest} is not a folder that can be written; name another.")
