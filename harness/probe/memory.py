"""How much memory a scenario takes at its peak, beyond what importing JAX takes."""

from __future__ import annotations

import builtins
import resource
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Every program pays for these, so with them a leak would have to be as large to double the peak.
FIXED_COSTS = ("jax", "jaxlib", "numpy", "scipy")


def peak_bytes() -> int:
    """The most that this process has had resident."""
    if sys.platform == "linux":
        # There, ru_maxrss starts at that of the process that started this one.
        with open("/proc/self/status") as file:
            return next(int(line.split()[1]) * 1024 for line in file if line.startswith("VmHWM:"))
    else:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


class Growth:
    """From its making on, sets apart what first imports of FIXED_COSTS add to the peak."""

    def __init__(self) -> None:
        self._set_apart = peak_bytes()
        self._import = builtins.__import__
        builtins.__import__ = self._metered

    def so_far(self) -> int:
        return max(peak_bytes() - self._set_apart, 0)

    def _metered(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        if name in sys.modules or name.partition(".")[0] not in FIXED_COSTS:
            return self._import(name, *arguments, **keywords)
        before, set_apart = peak_bytes(), self._set_apart
        try:
            return self._import(name, *arguments, **keywords)
        finally:
            # Not `+=`, since the imports within this one have added their share already.
            self._set_apart = set_apart + peak_bytes() - before
