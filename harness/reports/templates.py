"""The templates in assets/. Whatever they are given is escaped."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = Environment(
    loader=PackageLoader("harness.reports", "assets"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
# Every second part stood between backticks.
TEMPLATES.filters["split_at_code"] = re.compile(r"`([^`]+)`").split
