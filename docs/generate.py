"""Writes reference/commands.md from the commands' own help: `python docs/generate.py`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from harness.cli import COMMAND_GROUPS, jaxbugs

PAGE = Path(__file__).resolve().parent / "reference" / "commands.md"
OPENING = """\
<!-- Do not edit: `python docs/generate.py` writes this page from the commands' help. -->

# Commands

`jaxbugs COMMAND --help` prints the same in a terminal. The [glossary](glossary.md) explains the
terms, and [Running](running.md) says more of the options that several commands share.

Unless a command says otherwise, it exits with 0 when done, 2 for bad usage or input, 3 after an
error, and 130 when interrupted. `jaxbugs --version` prints the version.
"""


def all_commands() -> dict[str, click.Command]:
    """Every subcommand by its name, in the order of `jaxbugs --help`."""
    context = click.Context(jaxbugs)
    return {
        name: command
        for name in jaxbugs.list_commands(context)
        if (command := jaxbugs.get_command(context, name))
    }


def has_json(command: click.Command) -> bool:
    """Whether the command takes `--json`."""
    return any("--json" in parameter.opts for parameter in command.params)


def render_page() -> str:
    """The whole page, as Markdown."""
    commands = all_commands()
    lines = [OPENING]
    for heading, names in COMMAND_GROUPS.items():
        lines.append(f"- {heading}: " + ", ".join(f"[{name}](#{name})" for name in names))
    for heading, names in COMMAND_GROUPS.items():
        lines += ["", f"## {heading}"]
        for name in names:
            lines += _section(name, commands[name])
    return "\n".join(lines) + "\n"


def _section(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command)
    usage = " ".join(["jaxbugs", name, *command.collect_usage_pieces(context)])
    yield from ["", f"### {name}", "", f"    {usage}", ""]
    yield inspect.cleandoc(command.help or "")
    yield from ["", "| option | meaning |", "| --- | --- |"]
    for parameter in command.params:
        if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context)):
            yield _row(record[0], parameter)
    if has_json(command):
        schema = f"{name}.schema.json"
        yield from ["", f"[{schema}](schemas/{schema}) describes the fields of `--json`."]


def _row(flags: str, option: click.Option) -> str:
    meaning = option.help or ""
    if option.required:
        meaning += " Required."
    cells = (cell.replace("|", "\\|") for cell in (f"`{flags}`", meaning))
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8")
