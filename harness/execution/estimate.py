"""The time that a run has left, judged by its own pace."""

import time

# Earlier than this, downloads and first imports make up most of what was seen.
LEAST_SHARE = 0.2
LEAST_SECONDS = 20.0
# Work that ends faster than this was overrated, as when its machine was paused, and sets no pace.
MOST_SPEEDUP = 4.0


class Estimate:
    """Work is counted in the seconds that it is expected to take."""

    def __init__(self) -> None:
        self.ahead = 0.0
        self._behind = 0.0
        self._started = time.monotonic()

    def ran(self, work: float, seconds: float) -> None:
        self.ahead -= work
        self._behind += min(work, MOST_SPEEDUP * seconds)

    def seconds_left(self) -> float | None:
        """None until enough has run to tell."""
        elapsed = time.monotonic() - self._started
        if elapsed < LEAST_SECONDS or self._behind <= LEAST_SHARE * (self._behind + self.ahead):
            return None
        return max(self.ahead, 0) * elapsed / self._behind
