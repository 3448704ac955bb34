"""`jaxbugs explain`: names a leaked tracer and who holds it."""

from dataclasses import asdict
from typing import Any

import click

from harness.commands.options import (
    OF_A_SIGNATURE,
    OF_THE_CORPUS,
    check_use_env,
    json_option,
    shared_options,
    use_env_option,
)
from harness.commands.programs import ProgramCommand, program_options
from harness.commands.running import watched_session
from harness.plan.options import Options
from harness.reports.answers.explain import describe
from harness.reports.console import say_answer, say_json
from harness.workflows.explain.leaks import ExplainOptions, explain
from harness.workflows.explain.model import LeakConclusion

EXIT_CODES = {LeakConclusion.NO_LEAK: 0, LeakConclusion.LEAK: 1, LeakConclusion.INCONCLUSIVE: 3}


@click.command("explain", cls=ProgramCommand)
@click.argument("pattern", metavar="CASE", required=False)
@click.option("--jax", metavar="V", help="One column. Default: reported, or else latest.")
@use_env_option
@json_option
@shared_options(without=[*OF_THE_CORPUS, *OF_A_SIGNATURE, "fresh", "workers", "expect"])
@program_options
def command(shared: Options, as_json: bool, **own: Any) -> int:
    """Name each leaked tracer, who holds it and whose it is.

    CASE is a case or any script, unedited. Without --scenario, its bug scenarios run.
    Exit codes: 0 no leak; 1 a leak; 3 inconclusive.
    """
    options = ExplainOptions(**own)
    check_use_env(options.use_env, options.jax, shared)
    with watched_session(shared) as session:
        explanation = explain(session, options)
    if as_json:
        say_json({"conclusion": explanation.conclusion, **asdict(explanation)})
    else:
        say_answer(describe(explanation).split("\n"))
    return EXIT_CODES[explanation.conclusion]
