"""The `jaxbugs` command: finds the subcommand, and turns known errors into sentences."""

import gc
import importlib
import os
import signal
import sys
from typing import NoReturn

import click

from harness.basics.errors import HarnessError, InputError, Interrupted, Unavailable, suggest
from harness.basics.scrubbing import scrub
from harness.reports.console import lost_output, make_streams_safe, say

# By who asks. Each is a module of harness.commands with a `command`, imported only when it is used.
COMMAND_GROUPS = {
    "For users of JAX": (
        "audit",
        "search",
        "libraries",
        "list",
        "pinpoint",
        "run",
        "upgrade",
        "explain",
        "clean",
    ),
    "For maintainers of JAX and its libraries": (
        "check",
        "bisect",
        "triage",
        "reduce",
        "downstream",
        "export",
    ),
    "For contributors of cases": ("add", "accept", "lint", "lock", "report"),
}
COMMANDS = tuple(name for names in COMMAND_GROUPS.values() for name in names)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise InputError(f"no command {cmd_name!r}; {suggest(cmd_name, COMMANDS)}")
        command: click.Command = importlib.import_module(f"harness.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Lists each group under its heading, each command with its whole first sentence."""
        width = max(map(len, COMMANDS))
        for heading, names in COMMAND_GROUPS.items():
            rows = [
                (name.ljust(width), self.get_command(ctx, name).get_short_help_str(limit=200))
                for name in names
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jaxbugs")
def jaxbugs() -> None:
    """Run reproducers of JAX-ecosystem bugs across JAX releases and backends.

    Exit codes: 0 no news; 1 news; 2 bad usage or input; 3 an error, or nothing could run;
    130 interrupted.
    """


def main() -> NoReturn:
    if os.name != "posix":
        _fail("jaxbugs needs Linux or macOS; on Windows, use WSL.", 3)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    make_streams_safe()
    # A command builds many objects that stay, and the default looks them over too often.
    gc.set_threshold(100_000)
    try:
        code = jaxbugs.main(prog_name="jaxbugs", standalone_mode=False) or 0
        # These two answer in files. For the others, the answer is what was printed.
        if (lost := lost_output()) and sys.argv[1:2] not in (["run"], ["report"]):
            raise lost
        sys.exit(code)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except InputError as error:
        _fail(str(error), 2)
    except (HarnessError, Unavailable) as error:
        _fail(f"{scrub(str(error)).rstrip('.')}.", 3)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(scrub(f"{place}{error.strerror or error}; check the disk's space and rights."), 3)
    except (Interrupted, KeyboardInterrupt, click.Abort):
        _fail("interrupted.", 130)
    except Exception as error:
        # Python's own code for this would be 1, which means news.
        sys.excepthook(type(error), error, error.__traceback__)
        _fail("the harness failed; please report the traceback above.", 3)


def _fail(sentence: str, code: int) -> NoReturn:
    say(f"jaxbugs: {sentence}", err=True)
    sys.exit(code)
