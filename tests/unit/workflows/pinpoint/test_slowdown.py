import pytest

from harness.verdict.timing import Clock, Ratio, Timing
from harness.workflows.pinpoint.slowdown import Computation, Profile, largest_extra


def profile(**seconds):
    """Each computation with its tracing, compiling and running."""
    phases = ("tracing", "compiling", "running")
    return Profile(
        {
            name: Computation(
                name=name, operations=[], compilations=1, **dict(zip(phases, times, strict=True))
            )
            for name, times in seconds.items()
        }
    )


def blamed(before, after, clock=Clock.PROCESS):
    ratio = Ratio(*(Timing((seconds,) * 7, 2, clock) for seconds in (1.0, 5.0)), False)
    slowdown = largest_extra([before, after], ratio)
    return slowdown and (slowdown.name, slowdown.phase)


def test_the_most_extra_time_counts_and_not_the_most_time():
    before, after = profile(big=(0, 0, 9), f=(0, 0.1, 0)), profile(big=(0, 0, 9.5), f=(0, 3, 0))
    assert blamed([before], [after]) == ("f", "compiling")


def test_one_disturbed_run_blames_nothing():
    quiet = profile(f=(0, 0, 1))
    assert blamed([quiet, quiet], [profile(f=(0, 0, 6)), quiet]) is None


@pytest.mark.parametrize(
    ("clock", "phase"),
    [(Clock.PROCESS, "compiling"), (Clock.METRIC, "compiling"), (Clock.PRINTED, "running")],
)
def test_a_program_that_times_itself_mostly_leaves_out_the_compiling(clock, phase):
    assert blamed([profile(f=(0, 1, 1))], [profile(f=(0, 9, 5))], clock) == ("f", phase)
