"""A table of libraries against JAX, drawn as text."""

from harness.expectations.libraries import measured
from harness.expectations.libraries.measured import (
    Failure,
    JaxRelease,
    JaxReleases,
    Library,
    LibraryRelease,
    Run,
    State,
)
from harness.expectations.libraries.table import LibraryTable

COLUMNS = ["0.1.0", "0.2.0", "0.3.0", "0.4.0", "0.5.0", "0.6.0"]
FAILURES = {
    "-": Failure(State.DOES_NOT_INSTALL, "no solution"),
    "w": Failure(State.DOES_NOT_INSTALL, "no wheel", about="python"),
    "i": Failure(
        State.DOES_NOT_IMPORT,
        "ImportError: cannot import name 'old_primitive' from 'jax.core'",
        ("use_lib.py:test_it", "lib/__init__.py:<module>", "lib/ops.py:<module>"),
        raised_in="lib",
        about="jax",
    ),
    "d": Failure(
        State.DOES_NOT_IMPORT,
        "AttributeError: module 'jax' has no attribute 'gone'",
        ("lib/__init__.py:<module>", "helper/__init__.py:<module>"),
        raised_in="helper",
        about="jax",
        versions={"helper": "2.0"},
    ),
    "x": Failure(State.FAILS, "TypeError: it broke", ("lib/step.py:step",), raised_in="lib"),
}


def row(version, *bars, requires=None, **fields):
    """A bar has a character for each column: + works, . was not run, or a key of FAILURES."""
    parts = ("lib", "lib.new")[: len(bars)]
    runs = {
        jax: Run(
            "2025-01-01", {p: bar[i] for p, bar in zip(parts, bars, strict=True) if bar[i] != "+"}
        )
        for i, jax in enumerate(COLUMNS)
        if bars[0][i] != "."
    }
    return LibraryRelease(
        version, "2025-01-01", parts, requires=requires or {}, runs=runs, **fields
    )


def table_of(folder, yanked=(), **libraries):
    columns = [JaxRelease(jax, "2025-01-01", jax in yanked) for jax in COLUMNS]
    measured.write(folder / measured.JAX_FILE, JaxReleases("3.12", columns), 2)
    for name, rows in libraries.items():
        measured.write(folder / f"{name}.json", Library(name, "", rows, FAILURES), 4)
    return LibraryTable(folder)
