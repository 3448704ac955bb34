import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.verdict.printed_times import SECONDS_IN, printed_times


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("step took 1.5 s", [1.5]),
        ("jit:0.25s, eager: 30ms", [0.25, 0.03]),
        ("Elapsed: 0.5", [0.5]),
        ("seconds 0.125", [0.125]),
        ("time (ms): 4.0", [0.004]),
        ("took 2 min", [120]),
        ("Wall time: 1min 3s", [63]),
        ("5 ms ± 20 µs per loop (mean ± std. dev. of 7 runs, 100 loops each)", [0.005]),
        ("5.0 +/- 0.2 ms", [0.005]),
        ("mean 5.0 ms, std 0.2 ms", [0.005]),
        ("10 loops, best of 5: 3 usec per loop", [3e-6]),
        ("max 3.0 min 0.5", []),
        ("3.0 max, 0.5 min", []),
        ("n 5.0 s 3", []),
        ("n=5.0 s=3", []),
        ("wall temperature 900.0", []),
        ("took 5 steps", []),
        ("time 0.5", []),
        ("speed 3.0 m/s, rate 2.0 s^-1", []),
        ("found 3 0s", []),
    ],
)
def test_a_time_is_taken_only_from_what_cannot_be_anything_else(text, seconds):
    assert [time.seconds for time in printed_times(text)] == pytest.approx(seconds)


@given(st.floats(0, 1e4), st.integers(1, 6), st.sampled_from("fe"), st.sampled_from([*SECONDS_IN]))
def test_the_true_time_lies_within_half_a_step_of_the_printed(value, digits, form, unit):
    [time] = printed_times(f"solve {value:.{digits}{form}} {unit}")
    assert abs(time.seconds - value * SECONDS_IN[unit]) <= time.step * 0.5001 + 1e-300
