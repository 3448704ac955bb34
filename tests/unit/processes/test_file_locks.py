import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from harness.basics.errors import Interrupted
from harness.processes.file_locks import if_unused, in_use, once_unused


def test_once_unused_waits_for_the_last_user_and_then_holds_the_lock(tmp_path):
    lock = tmp_path / "wheels" / "cache.use"

    def is_held_inside():
        with once_unused(lock, threading.Event()), if_unused(lock) as unused:
            return not unused

    with ThreadPoolExecutor() as pool:
        with in_use(lock):
            waiting = pool.submit(is_held_inside)
            assert not wait([waiting], timeout=0.2).done
        assert waiting.result(timeout=30)


def test_an_interrupt_ends_the_wait(tmp_path):
    stop = threading.Event()
    stop.set()
    with (
        in_use(tmp_path / "a.use"),
        pytest.raises(Interrupted),
        once_unused(tmp_path / "a.use", stop),
    ):
        pass
