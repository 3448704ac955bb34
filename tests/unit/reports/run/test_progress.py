import time

from harness.reports.run import progress


def test_a_log_is_told_what_runs_only_after_a_silence(monkeypatch, capsys):
    monkeypatch.setattr(progress, "LONGEST_SILENCE", 0.5)
    shown = progress.Progress()
    shown.update(0, 9, ["first"], 90)
    time.sleep(0.6)
    shown.update(1, 9, ["second", "third"], 61)
    shown.update(2, 9, ["fourth"], 30)
    assert capsys.readouterr().err == "[1/9, about 1:01 left] now: second; third\n"
