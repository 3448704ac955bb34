"""The bundled snapshot, and what a user might search it for."""

import functools
import re
from collections import defaultdict

from harness.corpus.workspace import BUNDLED
from harness.expectations.search_index import clues_of
from harness.reports.page.catalog import histories_in
from harness.reports.page.html import render_page
from harness.reports.run.grid import tables_of
from harness.results.storage import read_run

from support.unmeasured import coverage_paused

with coverage_paused():
    RUN = read_run(BUNDLED / "reports" / "snapshot" / "results.json")
    RESULTS = defaultdict(list)
    for each in RUN.results:
        RESULTS[each.case].append(each)
    CLUES = [clues_of(info, RESULTS[info.id]) for info in RUN.cases]
    HISTORIES = histories_in(tables_of(RUN))
TRACEBACKS = {r.output: r.case for r in RUN.results if r.output and r.status != "passed"}
EXAMPLES = {
    "diffrax#512": "diffrax_512",
    "Diffrax#512": "diffrax_512",
    "#13369": "jax_13369",
    "see https://github.com/google/jax/issues/13369#issuecomment-1": "jax_13369",
    "gradient of ldexp": "jax_11467",
    "jax.numpy.expm1": "jax_39794",
    "[1]  4242 Segmentation fault (core dumped)  python train.py": "jax_33348",
}
# A mistake of the user's own, which no case has.
NEW_LEAK = """Traceback (most recent call last):
  File "/srv/train.py", line 12, in <module>
    step(1.0)
  File "/usr/lib/python3.12/contextlib.py", line 144, in __exit__
    next(self.gen)
Exception: Leaked trace DynamicJaxprTrace. Leaked tracer(s):

JitTracer<~float32[]>
"""


def without_its_error(log):
    """As people paste it when the last lines have scrolled away."""
    return re.split(r"^\w*(?:Error|Exception)\b", log, flags=re.MULTILINE)[0]


def as_a_user_has_it(traceback, case):
    """From a file of another name, with the libraries in a venv."""
    moved = re.sub(r'File "(?=\w+/)', 'File "/srv/.venv/lib/python3.12/site-packages/', traceback)
    return f"starting step 3\n{moved.replace(case, 'train')}\n"


@functools.cache
def snapshot_page():
    with coverage_paused():
        return render_page(RUN)
