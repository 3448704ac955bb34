"""A git repository that a bisection reads, and the clones that the cache keeps."""

import re
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from harness.basics.clock import timestamp
from harness.basics.errors import HarnessError, InputError
from harness.basics.files import read_input
from harness.basics.settings import cache_folder
from harness.processes.git import git, git_answer
from harness.processes.supervisor import Supervisor

_OWNERS = {
    "jax-ml": ("jax",),
    "patrick-kidger": ("equinox", "diffrax", "lineax", "optimistix", "jaxtyping"),
    "google": ("flax", "jaxopt", "brax"),
    "google-deepmind": ("optax", "chex"),
    "pyro-ppl": ("numpyro",),
    "blackjax-devs": ("blackjax",),
}
HOMES = {name: f"https://github.com/{owner}/{name}" for owner in _OWNERS for name in _OWNERS[owner]}


@dataclass(frozen=True)
class Commit:
    hash: str
    subject: str
    date: str
    # Empty where the repository's home is not known.
    url: str
    # A link, or just #123; empty where the message names none.
    pull_request: str


class Repository:
    def __init__(self, supervisor: Supervisor, folder: Path) -> None:
        self._supervisor = supervisor
        try:
            self.top = Path(git(supervisor, folder, "rev-parse", "--show-toplevel"))
        except HarnessError:
            raise InputError(f"--repo: {folder} is not a git checkout; name one.") from None
        self.project = folder.resolve().relative_to(self.top.resolve())

    def git(self, *arguments: str) -> str:
        return git(self._supervisor, self.top, *arguments)

    def answer(self, *arguments: str) -> str:
        """What a git command prints; empty where it fails."""
        return git_answer(self._supervisor, self.top, *arguments)

    def commit(self, flag: str, name: str) -> str:
        """A release number stands for its tag."""
        tags = self.git("tag", "--list", "--", f"*-v{name}", f"v{name}") if is_release(name) else ""
        for each in (name, *sorted(tags.split(), key=len)):
            if found := self.answer(
                "rev-parse", "--verify", "--end-of-options", f"{each}^{{commit}}"
            ):
                return found
        raise InputError(f"{flag}: no commit {name!r}; name a hash, tag, branch or release.")

    def provides(self, package: str) -> bool:
        module, project = package.replace("-", "_"), self.top / self.project / "pyproject.toml"
        named = rf"""(?im)^name *= *["']{re.escape(package)}["']"""
        if project.is_file() and re.search(named, read_input(project)):
            return True
        return any((self.top / self.project / place / module).is_dir() for place in ("", "src"))

    def date_of(self, commit: str) -> str:
        seconds = int(self.git("show", "--no-patch", "--format=%ct", commit))
        return timestamp(datetime.fromtimestamp(seconds, UTC))

    def describe(self, commit: str, package: str) -> Commit:
        subject = self.git("show", "--no-patch", "--format=%s", commit)
        remote = re.search(
            r"github\.com[:/]([\w.-]+/[\w.-]+?)(\.git)?/?$",
            self.answer("config", "remote.origin.url"),
        )
        home = HOMES.get(package) or (f"https://github.com/{remote[1]}" if remote else "")
        number = re.search(r"(?:pull request |PR |\()#(\d+)", subject)
        pull = ""
        if number:
            pull = f"{home}/pull/{number[1]}" if home else f"#{number[1]}"
        return Commit(
            commit, subject, self.date_of(commit)[:10], home and f"{home}/commit/{commit}", pull
        )


def is_release(name: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)+", name))


def cached_clone(supervisor: Supervisor, package: str) -> Path:
    """The cache's clone of a package, brought up to date where the network allows."""
    folder = cache_folder() / "repositories" / package
    if folder.exists():
        Repository(supervisor, folder).answer("fetch", "--quiet", "--tags")
        return folder
    with supervisor.folder() as scratch:
        git(supervisor, Path(scratch), "clone", "--quiet", HOMES[package], package)
        folder.parent.mkdir(exist_ok=True)
        shutil.move(Path(scratch, package), folder)
    return folder
