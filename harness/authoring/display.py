"""Prints text that came from a report or a run, which must not drive the terminal."""

import click


def visible(text: str) -> str:
    """Control characters and direction marks, spelled out."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(visible(text), err=err)
