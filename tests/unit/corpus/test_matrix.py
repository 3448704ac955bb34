import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.corpus.matrix import load_matrix


def test_the_matrix_keeps_versions_as_text(tmp_path):
    path = tmp_path / "matrix.yaml"
    path.write_bytes(
        b"\xef\xbb\xbfjax:\r\n- 0.10\r\n- {name: n, jax: latest, pre: Yes}\r\nbackends: CPU"
    )
    profile = load_matrix(path).profile("default")
    assert [(entry.jax, entry.pre) for entry in profile.entries] == [
        ("0.10", False),
        ("latest", True),
    ]
    assert profile.backends == ("cpu",)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("jax: [1]\nbackend: [cpu]", ":2: unknown key 'backend'; did you mean 'backends'?"),
        ("jax: [1]\nbackends: [cuda]", ":2: unknown backend 'cuda'"),
        ("jax:\n- 1\n- {name: a, jax: 1, wiht: x}", ":3: unknown key 'wiht'; did you mean 'with'?"),
        ("jax:\n- {jax: 1, with: [x]}", ":2: this column differs from a plain release"),
        ("jax: [1]\nlean: true", ":2: 'lean' shortens a chosen run"),
        ("jax: [1]\nchoose_from: default\nmost_important: few", "a whole number, like 10"),
        ("jax: [1]\njax: [2]", ":2: 'jax' is given twice"),
        ("jax:\n\t- 1", ":2: is not valid YAML"),
        ("jax:\n- name: a\n  jax:\xa0latest\n  pre: no", ":3: has an invisible no-break space"),
        ("", ":1: no column is listed"),
        ("- 1", ":1: the file must be a table"),
        ("jax: &a [*a]", "nested too deeply"),
        ("jax: " + "[" * 5000, "nested too deeply"),
        ("jax: [" + "1," * 501 + "]", "over 500 columns"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_in_the_matrix_is_told_with_its_line(tmp_path, text, told):
    (tmp_path / "matrix.yaml").write_text(text)
    with pytest.raises(InputError) as caught:
        load_matrix(tmp_path / "matrix.yaml")
    assert told in str(caught.value)


@given(
    st.lists(
        st.sampled_from(
            [
                "jax",
                ": ",
                "[",
                "]",
                "{",
                "}",
                "\n",
                "- ",
                "0.10",
                ",",
                "name",
                "&a ",
                "*a",
                "profiles",
            ]
        )
    )
)
def test_any_matrix_is_refused_or_has_columns(tmp_path_factory, tokens):
    path = tmp_path_factory.getbasetemp() / "matrix.yaml"
    path.write_text("".join(tokens))
    with contextlib.suppress(InputError):
        assert load_matrix(path).entries


def test_a_downstream_library_is_a_name_or_a_table(tmp_path):
    path = tmp_path / "matrix.yaml"
    path.write_text("jax: latest\ndownstream: [Optax, {name: b, repository: there, tests: t}]")
    first, second = load_matrix(path).downstream
    assert (first.name, first.tag, second.tag, second.tests) == ("optax", "", "v{version}", ("t",))


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ("a, A", "listed twice"),
        ("{tests: t}", "has no 'name'"),
        ("{name: a, test: t}", "did you mean 'tests'"),
        ("{name: a, tag: v1}", "needs a 'repository'"),
        ("{name: a, repository: there, tag: v1}", "must follow the release"),
    ],
)
def test_a_bad_downstream_entry_is_refused_with_its_line(tmp_path, entries, words):
    path = tmp_path / "matrix.yaml"
    path.write_text(f"jax: latest\ndownstream: [{entries}]")
    with pytest.raises(InputError, match=f"matrix.yaml:2: .*{words}"):
        load_matrix(path)
