import time

import psutil
import pytest

from harness.processes.fair_timeout import FairTimeout


class AsOnMacOS:
    """It has no entry in /proc, and uses no processor."""

    pid = -1

    def __init__(self, status):
        self.status = lambda: status

    def cpu_times(self):
        return 0.0, 0.0


@pytest.mark.parametrize(
    ("status", "times_out"), [(psutil.STATUS_RUNNING, True), (psutil.STATUS_STOPPED, False)]
)
def test_a_deadlock_times_out_where_every_live_process_is_called_running(status, times_out):
    timeout = FairTimeout(0.02)
    time.sleep(0.03)
    timeout.look([AsOnMacOS(status)])
    assert timeout.had_its_time is times_out
