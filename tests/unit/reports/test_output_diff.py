from dataclasses import replace

from harness.reports.output_diff import printed_lines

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
