"""Which findings some code is likely to meet: each kind of mark, and the two targets."""

from dataclasses import replace

import pytest

from harness.corpus.marks import parse_mark
from harness.corpus.rating import Rating, Trigger
from harness.expectations.bug_history import history_of
from harness.results.model import CaseInfo

from support.corpus import HISTORIES
from support.paths import REPOSITORY
from support.relevance import bug_scenario_of, likely, sightings

IMPORTS = "import jax, numpy as np, jax.numpy as jnp\nfrom functools import partial\n"
SUM, INDEXING = "jax.numpy.sum", "jax.Array.__getitem__"


def bug(api, *marks, trigger=Trigger.UNUSUAL):
    info = CaseInfo("x_1", roles={"test_a": "bug"}, apis=[api], marks=list(marks))
    return history_of(replace(info, rating=Rating(trigger)))


@pytest.fixture
def relevance(tmp_path):
    def of(code, history):
        (tmp_path / "code.py").write_text(IMPORTS + code)
        return sightings(tmp_path, [history])["x_1"].relevance

    return of


@pytest.mark.parametrize(
    ("mark", "with_it", "without_it"),
    [
        ("under grad", "def f(x): return x.sum()\njax.grad(f)", "y = x.sum()\njax.grad(f)(y)"),
        (
            "under jit",
            "def g(x): return jnp.sum(x)\n@partial(jax.jit, inline=True)\ndef f(x): return g(x)",
            "def g(x): return jnp.sum(x)\n@jax.jit\ndef f(x): return x",
        ),
        (
            "under vmap",
            "class A:\n def __call__(self, x): return self.b(x)\n def b(self, x): return x.sum()\n"
            "jax.vmap(A())",
            "def f(x): return x.sum()\njax.vmap(jax.jit(g))",
        ),
        ("under hessian", "jax.grad(jax.grad(jnp.sum))", "jax.grad(jnp.sum)"),
        ("argument axis or 2", "x.sum(0)", "x.sum(axis=None)"),
        ("argument axis < 0", "def f(x, a=0): jnp.sum(x, axis=a)\nf(x, a=-1)", "x.sum(axis=1)"),
        ("argument axis == ()", "jnp.sum(x, **{'axis': ()})", "jnp.sum(x, **dict(axis=(1,)))"),
        ("argument keepdims == True", "partial(jnp.sum, keepdims=True)", "x.sum(keepdims=1)"),
        ("argument 1 == nan", "jnp.sum(np.full(3, float('nan')))", "jnp.sum(np.array([np.inf]))"),
        ("argument mode == 'a'", "x.sum(mode='a' if b else 'c')", "x.sum(mode='c' or 1)"),
        ("dtype int8", "x = y.astype('int8') + 1\nx.sum()", "int8 = 3\njnp.sum(int8)"),
        ("dtype int8 in 2", "jnp.sum(x, np.int8(1))", "jnp.sum(np.int8(x), 1)"),
        ("number > 99", "jnp.sum(np.ones(100))", "jnp.sum(jax.random.normal(jax.random.key(100)))"),
        ("uses reverse", "x.sum()\nf(reverse=True)", "x.sum()  # reverse\n'in reverse'"),
        (
            "uses arange in 1",
            "n = jnp.arange(3)\njnp.sum(2 * n)",
            "n = jnp.arange(3)\njnp.sum(x, where=n)",
        ),
        ("with 64-bit mode", "jax.config.update('JAX_ENABLE_X64', 1)\nx.sum()", "x.sum()"),
    ],
)
def test_a_use_is_likely_only_with_its_mark(relevance, mark, with_it, without_it):
    assert relevance(with_it, bug(SUM, mark)) == "likely"
    assert relevance(without_it, bug(SUM, mark)) == "possible"


@pytest.mark.parametrize(
    ("api", "seen", "unseen"),
    [
        (SUM, "getattr(jnp, 'sum')", "np.ones(3).sum()"),
        ("jax.numpy.less", "x < 1", "len(x) < x.ndim"),
        ("jax.numpy.matmul", "x @= y", "-np.eye(2) @ np.eye(2)[0]"),
        ("jax.numpy.ndarray.at.set", "x.at[0].set(1)", "x.at[0].add(1)"),
        (INDEXING, "x[0]", "def f(x: Float[Array, 'n']): return [1, 2][x]"),
        ("jax.a.State.merge", "state.merge()", "merge()"),
    ],
)
def test_methods_and_operators_count_unless_plainly_of_no_array(relevance, api, seen, unseen):
    ordinary = bug(api, trigger=Trigger.ORDINARY)
    assert (relevance(seen, ordinary), relevance(unseen, ordinary)) == ("likely", "unseen")
    # With no mark to show it, a rare trigger is never likely.
    assert relevance(seen, bug(api)) == "possible"


def test_a_transformation_reaches_into_another_file(tmp_path, relevance):
    (tmp_path / "model.py").write_text("import jax\ndef loss(x): return x.sum()")
    for code in ("from model import loss\njax.grad(loss)", "import model\njax.grad(model.loss)"):
        assert relevance(code, bug(SUM, "under grad")) == "likely"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("undr grad", "did you mean 'under'"),
        ("under gradd", "did you mean 'grad'"),
        ("number 3", "not a whole mark"),
        ("under jit in 2", "not a whole mark"),
        ("dtype int8 in a.b", "is not a name"),
        ("argument x == y", "is not a number"),
    ],
)
def test_a_mark_that_cannot_be_read_says_how_to_write_one(text, words):
    with pytest.raises(ValueError, match=words):
        parse_mark(text)


def test_the_bug_scenario_of_nine_cases_in_ten_is_likely_for_its_case(tmp_path):
    missed = []
    for id, history in HISTORIES.items():
        (tmp_path / "code.py").write_text(bug_scenario_of(history))
        missed += [] if likely(tmp_path, [history]) else [id]
    assert len(missed) <= len(HISTORIES) / 10, f"give these marks that they show: {missed}"


@pytest.mark.parametrize(
    "program", sorted((REPOSITORY / "tests/data/ordinary").glob("*.txt")), ids=lambda p: p.stem
)
def test_an_ordinary_program_gets_at_most_one_likely_finding_that_does_not_apply(program):
    applying = program.read_text().partition("\n")[0].split()
    found = likely(program)
    assert {id for id in applying if id in HISTORIES} <= set(found)
    assert len(set(found) - set(applying)) <= 1, found
