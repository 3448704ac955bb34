"""The `!pip install` and `%pip install` lines of a notebook."""

import json

from harness.workflows.audit.pins import Reading
from harness.workflows.audit.readers import shell


def read(text: str) -> Reading:
    cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    lines = []
    for source in ("".join(cell["source"]) for cell in cells):
        is_shell = source.startswith(("%%bash", "%%sh"))
        for _, line in shell.logical_lines(source):
            if is_shell or line.lstrip().startswith(("!", "%", "pip ")):
                lines.append((0, line))
    return shell.read_lines(lines)
