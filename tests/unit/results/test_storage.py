"""results.json: what is written comes back, matches its schema, and damage is named."""

import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.reports.publish import write_reports
from harness.results.history import add_to_history
from harness.results.model import Shard
from harness.results.storage import read_run, render_schema, write_run

from support.made_up_runs import generated_run, result, run_of

QUICK = settings(max_examples=40)
MINIMAL = {
    "case": "a",
    "scenario": "test_a",
    "role": "bug",
    "column": "0.4.34",
    "backend": "cpu",
    "status": "passed",
}
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


def document(*results: object, **fields: object) -> str:
    return json.dumps({"format": 1, "results": results} | fields)


@QUICK
@given(text=st.text())
def test_any_text_comes_back(tmp_path_factory: pytest.TempPathFactory, text: str) -> None:
    path = tmp_path_factory.getbasetemp() / "round_trip.json"
    failure = result("failed", "changed", detail=text, signature={"match": text, "hangs": True})
    run = run_of(failure, warnings=[text, "\udc80"], shards=[Shard(1, 2, "plan")])
    write_run(run, path)
    assert read_run(path) == run


def test_a_changed_result_changes_one_line(tmp_path: Path) -> None:
    write_run(run_of(result(), result(column="latest")), tmp_path / "a.json")
    write_run(run_of(result("failed", detail="a\nb"), result(column="latest")), tmp_path / "b.json")
    before, after = ((tmp_path / name).read_text().splitlines() for name in ("a.json", "b.json"))
    assert sum(old != new for old, new in zip(before, after, strict=True)) == 1


def test_the_minimal_shape_with_unknown_fields_is_enough_for_every_report(tmp_path: Path) -> None:
    (tmp_path / "in.json").write_text(document(MINIMAL | {"later": 1}, extra={}))
    write_reports(read_run(tmp_path / "in.json"), tmp_path)
    assert "passes on 0.4.34" in (tmp_path / "index.html").read_text()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", r":1:1: is not valid JSON"),
        ('{"format": 1,\n"results": [{"ca', r":2:\d+: is not valid JSON"),
        ("[" * 100_000, "is not valid JSON"),
        ("[]", 'has no `"format": 1`'),
        (document(format=True), 'has no `"format": 1`'),
        (document(format=2), "is 2.*upgrade jaxbugs"),
        ('{"format": 1}', "missing required field `results`"),
        (document(MINIMAL | {"status": "green"}), r"'green' at `\$.results\[0\].status`"),
        (document(MINIMAL | {"duration": float("nan")}), "NaN is not a number"),
        (document(MINIMAL, MINIMAL), r"`\$.results\[1\]` repeats"),
        (document(shards=[{"index": 3, "count": 2}]), r"1 <= I <= N.*`\$.shards\[0\]`"),
    ],
    ids=lambda value: value[:30],
)
def test_damage_is_named(tmp_path: Path, text: str, complaint: str) -> None:
    path = tmp_path / "results.json"
    path.write_text(text)
    with pytest.raises(InputError, match=complaint) as caught:
        read_run(path)
    assert str(caught.value).startswith(str(path))


@QUICK
@given(field=st.sampled_from([*MINIMAL, "packages", "date", "signature"]), value=JSON_VALUES)
def test_the_reader_and_the_schema_agree(
    tmp_path_factory: pytest.TempPathFactory, field: str, value: object
) -> None:
    path = tmp_path_factory.getbasetemp() / "mutated.json"
    path.write_text(document(MINIMAL | {field: value}))
    validator = jsonschema.Draft202012Validator(json.loads(render_schema()))
    if validator.is_valid(json.loads(path.read_text())):
        assert len(read_run(path).results) == 1
    else:
        with pytest.raises(InputError):
            read_run(path)


def test_written_results_match_the_schema_beside_them(tmp_path: Path) -> None:
    add_to_history(generated_run(2, 4), tmp_path / "history")
    case = generated_run(2, 4).cases[0].id
    tonight = run_of(
        result("masked", case=case, column="latest"), columns=generated_run(1, 4).columns
    )
    run = add_to_history(tonight, tmp_path / "history")
    assert run.changes and run.trails
    for each in (run, generated_run(2, 4)):
        write_reports(each, tmp_path)
        schema = json.loads((tmp_path / "results.schema.json").read_text())
        jsonschema.validate(json.loads((tmp_path / "results.json").read_text()), schema)
