"""A notebook's code cells as plain Python, with what only IPython understands taken out."""

import ast
import re
import textwrap
import warnings
from dataclasses import dataclass
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import MAX_INPUT_BYTES, read_input

# Saved outputs make a notebook far larger than its code.
MAX_NOTEBOOK_BYTES = 50_000_000
MAX_MAGICS = 200
# These only measure or capture the code that they wrap, which therefore runs once.
_WRAPPER = r"(?:time|timeit|prun|capture|memit)\b(?: +-[nrp] ?\d+| +-[a-z]\b)*"
_CELL_MAGIC = re.compile(r"\s*(?:#.*\n\s*)*(%%.*)\n?")
_LINE = re.compile(r"(?P<indent>\s*)(?P<target>[\w, ]+= *)?(?P<magic>[!%].*|\?.*|[\w.]+\?\??)")
# Jupyter takes these without their `%`.
_AUTOMAGIC = re.compile(r"^(?=(?:pip3?|conda|uv) +(?:pip|install|uninstall|list)\b)", re.MULTILINE)
_OF_THE_HOST = re.compile(
    r"^(\s*)((?:from|import) google\.colab\b.*|get_ipython\(\)\.\w+\(.*\) *$)", re.MULTILINE
)
_PROMPT = re.compile(r"^ *(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)


@dataclass(frozen=True)
class Notebook:
    cells: tuple[str, ...]
    # The lines that were taken out, each with its cell's number.
    left_out: tuple[tuple[int, str], ...]
    # Its Markdown cells, and the text and errors that were saved with its code.
    prose: str
    outputs: str

    @property
    def source(self) -> str:
        return "\n\n".join(cell for cell in self.cells if cell.strip()) + "\n"


def read_notebook(path: Path) -> Notebook:
    # It takes a third of a second to import, and only a notebook needs it.
    import nbformat

    text = read_input(path, MAX_NOTEBOOK_BYTES)
    try:
        # Not validated, since Jupyter and Colab open many a notebook that breaks the schema.
        with warnings.catch_warnings(action="ignore"):
            document = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        language = document.metadata.get("kernelspec", {}).get("language", "python")
        texts = [
            "" if "skip-execution" in cell.get("metadata", {}).get("tags", ()) else str(cell.source)
            for cell in document.cells
            if cell.cell_type == "code"
        ]
        prose = [str(cell.source) for cell in document.cells if cell.cell_type == "markdown"]
        outputs = [
            f"{each.ename}: {each.evalue}" if "ename" in each else str(each.get("text", ""))
            for cell in document.cells
            for each in cell.get("outputs", ())
        ]
    # nbformat lets through whatever a malformed document makes it stumble on.
    except Exception:
        raise InputError(f"{path}:1: is not a notebook; save it again from Jupyter.") from None
    if not str(language).lower().startswith("python"):
        raise InputError(f"{path}:1: is a notebook in {language}; only Python can be run.")
    if sum(map(len, texts)) > MAX_INPUT_BYTES:
        raise InputError(f"{path}:1: has over {MAX_INPUT_BYTES:,} bytes of code; make it smaller.")
    cells, left_out = [], []
    for number, cell in enumerate(texts, 1):
        try:
            code, dropped = as_python(cell.replace("\r\n", "\n"))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line, problem = getattr(error, "lineno", 1), getattr(error, "msg", "too deeply nested")
            raise InputError(
                f"{path}: cell {number}, line {line} is not valid Python ({problem}); mend it."
            ) from None
        cells.append(code)
        left_out += [(number, line) for line in dropped]
    return Notebook(tuple(cells), tuple(left_out), "\n\n".join(prose), "\n".join(outputs)[:100_000])


def as_python(cell: str) -> tuple[str, list[str]]:
    """The cell's code, line for line, and the lines taken out. Raises SyntaxError."""
    if magic := _CELL_MAGIC.match(cell):
        body = cell[magic.end() :]
        if written := re.fullmatch(r"%%(?:write)?file +(\S+)\s*", magic[1]):
            return f"__import__('pathlib').Path({written[1]!r}).write_text({body!r})", []
        if not re.match(f"%%{_WRAPPER}", magic[1]):
            return "", [magic[1]]
        setup = re.fullmatch(f"%%(?=timeit)(?>{_WRAPPER}) +(.+)", magic[1])
        is_code = setup and _syntax_error(setup[1]) is None and not setup[1].startswith("-")
        start = "\n" * (magic[0].count("\n") - 1) + (setup[1] if setup and is_code else "")
        cell = f"{start}\n{textwrap.dedent(body)}"
    if cell.lstrip().startswith(">>> "):
        cell = _PROMPT.sub("", cell)
    dropped = [found[2] for found in _OF_THE_HOST.finditer(cell)]
    lines = _AUTOMAGIC.sub("%", _OF_THE_HOST.sub(r"\1pass", textwrap.dedent(cell))).split("\n")
    # Only a line that Python refuses is a magic: `%` may also continue an expression.
    while (error := _syntax_error("\n".join(lines))) is not None:
        number = _first_magic(lines, error.lineno or 1)
        found = None if number is None else _LINE.fullmatch(lines[number].rstrip())
        if number is None or found is None or len(dropped) > MAX_MAGICS:
            raise error
        for following in range(number + 1, len(lines)):
            if not lines[following - 1].endswith("\\"):
                break
            lines[following] = "#" + lines[following]
        code = _python_for(found["magic"])
        dropped += [] if code else [lines[number].strip()]
        start = found["indent"] + (found["target"] or "")
        lines[number] = start + (code or ("None" if start else ""))
    return "\n".join(lines), dropped


def _first_magic(lines: list[str], error_line: int) -> int | None:
    """An unclosed quote or bracket in a shell line can make Python blame a later line."""
    nearby = range(min(error_line, len(lines)) - 1, -1, -1)
    return next((number for number in nearby if _LINE.fullmatch(lines[number].rstrip())), None)


def _python_for(magic: str) -> str:
    if wrapped := re.fullmatch(f"%{_WRAPPER} +(.+)", magic):
        return wrapped[1]
    if variable := re.fullmatch(r"%(?:set_)?env +(\w+)[= ] *(.*)", magic):
        return f"__import__('os').environ[{variable[1]!r}] = {variable[2]!r}"
    return ""


def _syntax_error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        return error
    return None
