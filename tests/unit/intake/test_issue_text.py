"""What is read from an issue's Markdown."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.intake.issue_text import read_issue

CODE = "import lib\ndef f(x):\n    return lib.g(x)\nf(1)\n"
NOISE = [
    "Some prose.",
    "```\nArray([1., 2.], dtype=float32)\n```",
    "```\nTypeError: oops\n```",
    "```\njax==0.6.0\n```",
    "```bash\nx=1\n```",
    "<!--\n```python\nimport example\n```\n-->",
    '```\nTraceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1\n```',
]
SPELLINGS = [
    f"```python\n{CODE}```",
    f"~~~Py\n{CODE}~~~",
    f"<details>\n```\n{CODE}```\n</details>",
    f"1. Run:\n\n{textwrap.indent(f'```python{chr(10)}{CODE}```', '   ')}",
    f"Run:\n\n{textwrap.indent(CODE, '    ')}",
    textwrap.indent(f"```python\n{CODE}```", "> "),
    f"```python\n!pip install lib\n{CODE}```",
    f"```python\n{CODE}Traceback (most recent call last):\n  File 'a.py'\nKeyError: 1\n```",
    "```\n>>> import lib\n>>> def f(x):\n...     return lib.g(x)\n>>> f(1)\n3\n... more\n```",
    "```\nIn [1]: import lib\nIn [2]: def f(x):\n   ...:     return lib.g(x)\nIn [3]: f(1)\n```",
]


@given(
    st.lists(st.sampled_from(NOISE), max_size=3),
    st.sampled_from(SPELLINGS),
    st.lists(st.sampled_from(NOISE), max_size=3),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_program_is_found_however_it_is_written(before, spelling, after, newline):
    text = "\n\n".join([*before, spelling, *after]).replace("\n", newline)
    assert read_issue("issue.md", text).code == CODE


@given(st.lists(st.sampled_from([*NOISE, *SPELLINGS, "```", ">>> ", "\n", "    "]) | st.text()))
def test_any_text_gives_valid_code_or_a_sentence(parts):
    try:
        code = read_issue("issue.md", "\n".join(parts)).code
    except InputError as error:
        assert str(error).startswith("issue.md: ")
    else:
        assert compile(code, "issue.md", "exec")


def test_each_command_of_a_block_is_a_program():
    session = (
        "$ python -c 'import lib; lib.f(1)'\n1\n$ python3 -c \"import lib; lib.f(2)\"\nAborted"
    )
    report = read_issue("issue.md", f"```console\n{session}\n```")
    programs = [report.code, *(variant.code for variant in report.variants)]
    assert programs == ["import lib; lib.f(1)\n", "import lib; lib.f(2)\n"]


def test_later_blocks_join_only_where_they_carry_the_program_on():
    blocks = ["def inner(): pass", "import lib\nx = 1", "lib.f(jnp.ones(x))", "import lib\nlib.g()"]
    report = read_issue("issue.md", "\n".join(f"```python\n{block}\n```" for block in blocks))
    assert report.code == "import jax.numpy as jnp\nimport lib\nx = 1\n\nlib.f(jnp.ones(x))\n"


@pytest.mark.parametrize(
    "text",
    [
        "```\njax:    0.4.34\n```",
        "```\njax[cuda12]==0.4.34\n```",
        "```\nPackage Version\njax     0.4.34\n```",
        "```\njax    0.4.34    pyhd8ed1ab_0    conda-forge\n```",
        "| jax | 0.4.34 |",
        "- JAX version: 0.4.34",
        "I use `jax` v0.4.34.",
        "It worked on jax 0.4.33.\n```\njax: 0.4.34.dev20240930+abc\n```",
    ],
)
def test_versions_are_read_in_their_usual_forms(text):
    assert read_issue("issue.md", f"{SPELLINGS[0]}\n{text}").versions["jax"] == "0.4.34"


def test_hard_spaces_and_colours_are_dropped():
    text = f"#\xa0A title\n{SPELLINGS[0]}\n```\n\x1b[0;31mKeyError\x1b[0m: 1\n```"
    report = read_issue("issue.md", text)
    assert (report.title, report.exceptions) == ("A title", ("KeyError",))


def test_variables_come_from_commands_but_not_those_of_the_reporters_machine():
    shell = 'export XLA_FLAGS="--a=1 --b"\nexport LD_LIBRARY_PATH=/x\n$ MODE=fast python a.py'
    text = f"{SPELLINGS[0]}\n```sh\n{shell}\n```\n`EQX_ON_ERROR=nan`, `N=3`, `JAX_PLATFORMS=cuda`"
    wanted = {"XLA_FLAGS": "--a=1 --b", "MODE": "fast", "EQX_ON_ERROR": "nan"}
    assert read_issue("issue.md", text).variables == wanted


@pytest.mark.parametrize(
    "wrapper",
    [
        "jax._src.source_info_util.JaxStackTraceBeforeTransformation",
        "jax._src.traceback_util.UnfilteredStackTrace",
    ],
)
def test_an_error_is_read_from_inside_jaxs_wrapper(wrapper):
    text = f"# A title\n{SPELLINGS[0]}\n```\n{wrapper}: TypeError: a bad slice\n```"
    assert read_issue("issue.md", text).exceptions == ("TypeError",)
