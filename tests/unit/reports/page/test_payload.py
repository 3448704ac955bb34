from harness.reports.page import payload


def test_cut_text_keeps_both_ends_and_says_so() -> None:
    cut = payload.shorten("start" + "x" * 1000 + "end", 20)
    assert cut.startswith("start") and cut.endswith("end") and "988 characters cut" in cut
