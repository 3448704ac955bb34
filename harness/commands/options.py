"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from harness.corpus.conditions import BACKENDS
from harness.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])

matrix_option = click.option(
    "--matrix", type=click.Path(path_type=Path), metavar="FILE", help="In place of matrix.yaml."
)
fresh_option = click.option("--fresh", is_flag=True, help="Use no cached result.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")


def environment_options(command: F) -> F:
    """Adds `python`, `extras` and `workers`."""
    command = click.option(
        "-j",
        "--jobs",
        "workers",
        type=click.IntRange(1),
        metavar="N",
        help="Scenarios at once. Default: the number of cores.",
    )(command)
    command = click.option(
        "--with",
        "extras",
        multiple=True,
        metavar="SOURCE",
        help="Also install a requirement, path, wheel or git URL. Repeatable.",
    )(command)
    return click.option("--python", default="", metavar="3.N", help="Use this Python.")(command)


def script_options(command: F) -> F:
    """Adds `scenarios`, `env`, `raises` and `match`."""
    for option in (
        click.option("--match", default="", metavar="REGEX", help="A plain script's message."),
        click.option(
            "--raises", multiple=True, metavar="CLASS", help="A plain script's exception."
        ),
        click.option("--env", multiple=True, metavar="K=V", help="Set a variable. Repeatable."),
        click.option(
            "--scenario",
            "scenarios",
            multiple=True,
            metavar="NAME",
            help="Only this scenario and its controls. Repeatable.",
        ),
    ):
        command = option(command)
    return command


def backend_option(command: F) -> F:
    choice = click.Choice(BACKENDS, case_sensitive=False)
    return click.option("--backend", type=choice, default="cpu", help="Default: cpu.")(command)


def check_use_env(use_env: str | None, *installing_options: object) -> None:
    if use_env is not None and any(installing_options):
        raise InputError("--use-env installs nothing; leave out --jax, --python and --with.")
