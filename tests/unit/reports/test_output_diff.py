from dataclasses import replace

from harness.reports.output_diff import describe_ratio, printed_lines
from harness.verdict.timing import Clock, Ratio, Timing

from support.made_up_runs import result, run_of


def shown(*texts):
    results = [
        replace(result("passed"), column=f"0.{n}.0", printed=text) for n, text in enumerate(texts)
    ]
    return "\n".join(printed_lines(run_of(*results)))


def test_columns_share_an_output_only_where_their_texts_are_equal():
    text = shown("top 2.0 min 0", "top 2.0000001 min 0", "top 2.0 min 0", "top 7.0 min 0")
    assert "on 0.0.0 and 0.2.0:\n  > top 2.0 min 0\n" in text
    assert "on 0.1.0:\n  > top 2.0000001 min 0\n" in text and "on 0.3.0:\n  > top 7.0" in text


def test_every_column_is_shown_where_it_differs_however_far_in():
    text = shown(*("same\n" * 40 + "0.5 " * 200 + f"end 0.{n}.9" for n in range(9)))
    assert all(f"end 0.{n}.9" in text for n in range(9)) and "marked" not in text


def test_a_printed_zero_gives_a_bound_or_no_ratio():
    def said(*seconds):
        return describe_ratio(Ratio(*(Timing((s,), 2, Clock.PRINTED, 0.01) for s in seconds)))

    assert all("no ratio" in said(*pair) for pair in ((0, 0), (0, 0.01), (0.01, 0)))
    assert "at least 99 times" in said(0, 0.5) and "at most 0.0101 times" in said(0.5, 0)
