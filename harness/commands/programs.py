"""The words that name a whole program: FILE or `-m MODULE`, and then `-- ARGS`."""

import functools
from dataclasses import replace
from typing import Any

import click

from harness.basics.errors import InputError
from harness.commands.options import Command
from harness.corpus.user_files.program_folder import module_file
from harness.plan.options import Options, ProgramWords

_ARGUMENTS = "jaxbugs.arguments"


class ProgramCommand(click.Command):
    """Keeps what follows `--` for the program, where click would take it for more cases."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            own, theirs = args[: args.index("--")], args[args.index("--") + 1 :]
            named, _, _ = self.make_parser(ctx).parse_args(list(own))
            # With nothing named before it, `--` only ends the options.
            values = (named.get(name) for name in ("module", "pattern", "patterns"))
            if any(isinstance(value, str | tuple) and value for value in values):
                args, ctx.meta[_ARGUMENTS] = own, tuple(theirs)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- ARGS]"]


def program_options(command: Command) -> Command:
    """Adds -m, whose file becomes the command's CASE. It stands below `shared_options`."""

    @click.option("-m", "module", metavar="MODULE", help="Run a module, as `python -m` does.")
    @functools.wraps(command)
    def gathering(shared: Options, module: str | None, **values: Any) -> Any:
        key = "patterns" if "patterns" in values else "pattern"
        if module is not None:
            if values[key]:
                raise InputError("-m names the program; put its arguments after --.")
            file = str(module_file(module))
            values[key] = (file,) if key == "patterns" else file
        elif values[key] is None:
            raise click.UsageError("Missing argument: name a file or a case, or give -m MODULE.")
        arguments = click.get_current_context().meta.get(_ARGUMENTS, ())
        words = ProgramWords(module or "", arguments)
        return command(shared=replace(shared, program=words), **values)

    return gathering
