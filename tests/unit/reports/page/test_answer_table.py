"""The page's answers for versions come from the cache only while they still hold."""

import json
from dataclasses import replace

from harness.reports.page.answer_table import answer_table, kept_answer_table

from support.corpus import HISTORIES


def test_a_kept_table_is_reused_until_the_evidence_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("JAXBUGS_CACHE", str(tmp_path))
    whole = HISTORIES["jax_37992_ldexp_gradient_at_zero"]
    first = json.dumps(kept_answer_table(whole))
    [entry] = (tmp_path / "answers").iterdir()
    written = entry.stat().st_ino
    assert json.dumps(kept_answer_table(whole)) == first == json.dumps(answer_table(whole))
    assert entry.stat().st_ino == written

    fewer = replace(whole, observations=whole.observations[:2])
    assert json.dumps(kept_answer_table(fewer)) == json.dumps(answer_table(fewer)) != first
