"""The project's tasks. Each installs what it needs; arguments after `--` are passed on."""

import os
import shutil

import nox

nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_existing_virtualenvs = True
nox.options.sessions = ["lint", "tests"]

PYPROJECT = nox.project.load_toml("pyproject.toml")
# One more than the cores, since many tests wait for a process or a timeout.
PYTEST = ("pytest", f"--numprocesses={(os.cpu_count() or 1) + 1}", "--dist=worksteal")


def install(session: nox.Session, *groups: str) -> None:
    session.install("-e", ".", *nox.project.dependency_groups(PYPROJECT, *groups))


def install_axe_core(session: nox.Session) -> None:
    """Its makers publish it on npm alone. Without npm, the tests that need it say so."""
    if shutil.which("npm"):
        options = ("--silent", "--no-save", "--no-package-lock", "--ignore-scripts")
        place = ("--prefix", session.virtualenv.location)
        session.run_install("npm", "install", *options, *place, "axe-core@4.14", external=True)


@nox.session
def matrix(session: nox.Session) -> None:
    """Run the cases across JAX releases and write reports/index.html."""
    install(session)
    session.run("jaxbugs", "run", *session.posargs)


@nox.session
def quick(session: nox.Session) -> None:
    """Run the tests that need no environment."""
    install(session, "test")
    session.run(*PYTEST, "-o", "testpaths=tests/unit tests/repository", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Test the harness."""
    install(session, "test")
    install_axe_core(session)
    session.run(*PYTEST, *session.posargs)


@nox.session
def oldest_uv(session: nox.Session) -> None:
    """Test what talks to uv on the oldest release that we allow. `tests` takes the newest."""
    install(session, "test")
    [allowed] = [each for each in PYPROJECT["project"]["dependencies"] if each.startswith("uv>=")]
    session.install(allowed.partition(",")[0].replace(">=", "=="))
    names = ("index_settings", "environments", "nightly")
    session.run(*PYTEST, *(f"tests/commands/test_{name}.py" for name in names), *session.posargs)


@nox.session
def coverage(session: nox.Session) -> None:
    """Run every test, with every optional program, and fail if branch coverage has fallen."""
    install(session, "test")
    install_axe_core(session)
    session.run("coverage", "erase")
    session.run("coverage", "run", "-m", *PYTEST, *session.posargs, env={"CI": "true"})
    session.run("coverage", "combine", "--quiet")
    session.run("coverage", "report")


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types and layers, the workflows, every case, and the locks."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports")
    session.run("zizmor", "--offline", "--quiet", "--strict-collection", "action.yml", ".github")
    session.run("jaxbugs", "lint")


@nox.session
def lock(session: nox.Session) -> None:
    """Bring locks/ up to date with the cases and the matrix, and with the index's yanks."""
    install(session)
    session.run("jaxbugs", "lock", *session.posargs)
    if not session.posargs:
        session.run("jaxbugs", "lock", "--yanked")


@nox.session
def libraries(session: nox.Session) -> None:
    """Measure what is new in the table of libraries against JAX, and in JAX's names."""
    install(session)
    session.run("jaxbugs", "libraries", "--update", *session.posargs)


@nox.session
def downstream(session: nox.Session) -> None:
    """Run the tests of the libraries in matrix.yaml on the newest JAX and the one before."""
    install(session)
    session.run("jaxbugs", "downstream", *session.posargs)


@nox.session
def changelogs(session: nox.Session) -> None:
    """Print the share of the fixes in upstream's changelogs that have a case."""
    install(session)
    session.run("python", "-m", "bench.changelog_fixes")


@nox.session
def bench(session: nox.Session) -> None:
    """Time jaxbugs beside the bare scenarios and beside plain nox."""
    install(session, "lint")
    session.run("python", "-m", "bench", *session.posargs)


@nox.session
def bench_reduce(session: nox.Session) -> None:
    """Time `jaxbugs reduce` beside plain pysource-minimize."""
    install(session, "lint")
    session.run("python", "-m", "bench.reducing", *session.posargs)


@nox.session
def bench_add(session: nox.Session) -> None:
    """Count the true and the false cases that `jaxbugs add` makes of bench/reports."""
    install(session)
    session.run("python", "-m", "bench.adding", *session.posargs)


@nox.session
def bench_upgrade(session: nox.Session) -> None:
    """Hold `jaxbugs upgrade` against plain uv and pytest."""
    install(session)
    session.run("python", "-m", "bench.upgrading", *session.posargs or ["speed"])


@nox.session
def bench_scaling(session: nox.Session) -> None:
    """Time `list`, `lint`, `audit` and the page on 100 and 1,000 cases."""
    install(session)
    session.run("python", "-m", "bench.scaling")


@nox.session
def bench_page(session: nox.Session) -> None:
    """Time the page's first screen and its answer to a key, on 150 and 1,000 cases."""
    install(session, "test")
    session.run("python", "tests/page/measure_page.py", env={"PYTHONPATH": ".:tests"})


@nox.session
def bench_libraries(session: nox.Session) -> None:
    """Hold inferred cells of the table of libraries against plain pip."""
    install(session)
    session.run("python", "-m", "bench.libraries", *session.posargs)


@nox.session
def bench_pinpoint(session: nox.Session) -> None:
    """Hold the answers of `jaxbugs pinpoint` against the truth of bench/programs."""
    install(session)
    session.run("python", "-m", "bench.pinpointing", *session.posargs)
