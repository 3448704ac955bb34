"""Options that several commands share. Each stands here once."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from harness.basics.errors import InputError
from harness.corpus.conditions import BACKENDS
from harness.plan.options import Options

Command = Callable[..., Any]


def _repeated(flag: str, name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(flag, name, multiple=True, metavar=metavar, help=f"{help} Repeatable.")


bundled_option = click.option(
    "--bundled", is_flag=True, help="Beside your cases/ folder, also the cases that jaxbugs ships."
)

# By the field of Options that each one fills.
_SHARED: dict[str, Callable[[Command], Command]] = {
    "matrix": click.option(
        "--matrix", type=click.Path(path_type=Path), metavar="FILE", help="In place of matrix.yaml."
    ),
    "fresh": click.option("--fresh", is_flag=True, help="Use no cached result."),
    "python": click.option("--python", default="", metavar="3.N", help="Use this Python."),
    "extras": _repeated(
        "--with", "extras", "SOURCE", "Also install a requirement, path, wheel or git URL."
    ),
    "workers": click.option(
        "-j",
        "--jobs",
        "workers",
        type=click.IntRange(1),
        metavar="N",
        help="Scenarios at once. Default: the number of cores.",
    ),
    "scenarios": _repeated("--scenario", "scenarios", "NAME", "Only this scenario."),
    "env": _repeated("--env", "env", "K=V", "Set a variable."),
    "raises": _repeated("--raises", "raises", "CLASS", "A plain script's exception."),
    "match": click.option("--match", default="", metavar="REGEX", help="A plain script's message."),
    "expect": _repeated(
        "--expect", "expect", "TEXT", "What a script should print, or else it fails."
    ),
    "bundled": bundled_option,
    "confine": click.option(
        "--confine", is_flag=True, help="Run the code with no network and no view of your files."
    ),
}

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


def shared_options(*names: str) -> Callable[[Command], Command]:
    """Adds these options, by default all, and hands them to the command as one `shared`."""
    chosen = names or tuple(_SHARED)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathering(**values: Any) -> Any:
            return command(shared=Options(**{name: values.pop(name) for name in chosen}), **values)

        decorated: Command = gathering
        for name in reversed(chosen):
            decorated = _SHARED[name](decorated)
        return decorated

    return decorate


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
    """Finding them unusable after a run would lose it."""
    _check_writable("--out", out)
    if history:
        _check_writable("--history", history)
        if history.resolve() == out.resolve():
            raise InputError(f"--history: {history} is also --out; give it a folder of its own.")


def _check_writable(flag: str, folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{flag}: {nearest} is not a folder that can be written; name another.")
