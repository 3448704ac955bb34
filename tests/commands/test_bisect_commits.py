"""Bisecting commits: jaxlib beside each commit of JAX, tags on branches, clones and the cache."""

import json

import pytest

from harness.verdict.chance import STEADY_RUNS

from support.local_index import TINY_JAX
from support.project import commit_all, git, write_checkout

pytestmark = pytest.mark.shares_environments


def commit_jax(repo, monkeypatch, date, version, oldest_jaxlib, subject, code=""):
    """Like the real one, it states which jaxlib it accepts, and imports with no other."""
    accepts = f"""
import jaxlib
assert {oldest_jaxlib!r} <= jaxlib.__version__ <= {version!r}, "incompatible jaxlib"
"""
    requires = [f"jaxlib>={oldest_jaxlib},<={version}"]
    write_checkout(
        repo, "jax", version, TINY_JAX.format(version=version) + accepts + code, requires
    )
    (repo / "jax").mkdir(exist_ok=True)
    (repo / "jax" / "version.py").write_text(
        f'_version = "{version}"\n_minimum_jaxlib_version = "{oldest_jaxlib}"\n'
    )
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{date}T00:00:00Z")
    return commit_all(repo, subject)


@pytest.fixture
def jax(tmp_path, monkeypatch):
    """From 0.5.0 to 0.7.0. The tag of 0.6.0 lies on a branch, and `jax.broken` comes after it."""
    repo = tmp_path / "jax"

    def commit(*about):
        return commit_jax(repo, monkeypatch, *about)

    commit("2025-01-09", "0.5.0", "0.5.0", "Release 0.5.0")
    git(repo, "tag", "jax-v0.5.0")
    commit("2025-02-01", "0.6.0", "0.5.0", "Start on 0.6.0")
    commit("2025-04-08", "0.6.0", "0.5.0", "The last before the branch")
    git(repo, "switch", "--quiet", "--create", "release")
    commit("2025-04-09", "0.6.0", "0.6.0", "Release 0.6.0")
    git(repo, "tag", "jax-v0.6.0")
    git(repo, "switch", "--quiet", "main")
    commit("2025-04-20", "0.7.0", "0.6.0", "Start on 0.7.0")
    commit("2025-05-01", "0.7.0", "0.6.0", "Merge pull request #77 from a/b", "broken = 1")
    commit("2025-06-01", "0.7.0", "0.6.0", "Harmless", "broken = 1")
    commit("2025-07-09", "0.7.0", "0.7.0", "Prepare for release 0.7.0", "broken = 1")
    git(repo, "tag", "jax-v0.7.0")
    return repo


def test_a_release_on_a_branch_is_a_bound_and_a_second_bisection_runs_less(project, jax, tmp_path):
    log = tmp_path / "log"
    code = f"""
        import jax
        def test_a():
            open(" {log}".strip(), "a").write("x")
            assert not hasattr(jax, "broken"), "broken"
    """
    project.case("a", {"test_a": 'role = "bug"'}, code)
    arguments = ("bisect", "a", "--repo", jax, "--from", "0.6.0", "--to", "0.7.0")
    said = project.jaxbugs(*arguments, code=0)
    assert "0.6.0 lies on a branch" in said.stderr
    assert "2025-05-01 https://github.com/jax-ml/jax/commit/" in said.stdout
    assert "https://github.com/jax-ml/jax/pull/77" in said.stdout
    log.write_text("")
    assert project.jaxbugs(*arguments, code=0).stdout == said.stdout
    assert len(log.read_text()) == 2 * (STEADY_RUNS - 1), "only the two sides are confirmed anew"


def test_a_change_in_jaxlib_blames_no_commit(project, jax):
    project.write("s.py", "import jax, jaxlib\nassert jaxlib.__version__ < '0.7.0', 'in XLA'")
    said = project.jaxbugs("bisect", "s.py", "--repo", jax, "--from", "0.5.0", code=0).stdout
    assert "It is in jaxlib or XLA, between 0.6.0 and 0.7.0." in said
    assert "Prepare for release" not in said and "incompatible" not in said


def test_a_clone_is_offered_and_then_kept(project, jax, index):
    index.pages["jax"].pop()
    index.publish_jax("0.7.0", "2025-07-10", "broken = 1", jaxlib=False)
    project.write("s.py", "import jax\nassert not hasattr(jax, 'broken'), 'broken'")
    # Git itself takes the checkout for the project's home, and may use no network.
    project.env |= {
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{jax}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/jax-ml/jax",
    }
    arguments = ("bisect", "s.py", "--from", "0.6.0", "--json")
    assert "pass --clone" in project.jaxbugs(*arguments, "--commits", code=0).stderr
    assert not (project.cache / "repositories").exists()
    [origin] = json.loads(project.jaxbugs(*arguments, "--clone", code=0).stdout)["origins"]
    assert origin["commit_details"]["subject"] == "Merge pull request #77 from a/b"
    assert (project.cache / "repositories" / "jax" / ".git").is_dir()
