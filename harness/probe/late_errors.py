"""Errors that never reach the scenario: in a thread, or in work that nobody waited for."""

from __future__ import annotations

import logging
import os
import re
import sys
import threading
import time
from concurrent.futures import Future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# JAX logs a callback's exception here before it hands it to XLA.
CALLBACK_LOGGERS = ("jax._src.callback", "jax._src.debugging")
LONGEST_WAIT = 30
_HANDLER = re.compile(r"'(Base)?Exception'|RuntimeError|ValueError")
_HELPER = re.compile(r"raises|suppress|xfail|expect\w*(error|fail)", re.IGNORECASE)


class LateErrors:
    """Records the first one. Until the scenario ends it keeps no frame alive but a failed one's."""

    def __init__(self, job: dict[str, Any], record: Callable[[BaseException, str], None]) -> None:
        self._job = job
        self._record: Callable[[BaseException, str], None] | None = record
        self._in_callbacks: list[BaseException] = []
        self._unread: dict[object, BaseException] = {}
        self._watch_threads()
        self._watch_futures()
        for name in CALLBACK_LOGGERS:
            logging.getLogger(name).addFilter(self._on_callback_log)
        logging.getLogger("asyncio").addFilter(self._on_asyncio_log)

    def close(self) -> None:
        self._record = None

    def wait(self) -> None:
        """Once the scenario has returned, lets JAX finish what it has queued."""
        for error in list(self._unread.values()):
            self._found(error, "in a future that nobody asked")
        if "jax._src.core" not in sys.modules:
            return
        had_failed = bool(self._in_callbacks)
        _wait_for_native_threads()
        errors = _errors_of_pending_work()
        if not (self._in_callbacks or errors):
            return

        # An error that came while the scenario ran may be one that it expected, and caught.
        is_after_the_end = self._in_callbacks and not had_failed
        if is_after_the_end or not _may_catch(self._job["source"], self._job["function"]):
            place = "a callback" if self._in_callbacks else "a computation"
            self._found([*self._in_callbacks, *errors][0], f"in {place} that nobody waited for")

    def _found(self, error: BaseException, place: str) -> None:
        record, self._record = self._record, None
        if record:
            record(error, place)

    def _watch_threads(self) -> None:
        # Python 3.7 has no such hook.
        usual = getattr(threading, "excepthook", None)

        def hook(raised: Any) -> None:
            if raised.exc_type is not SystemExit:
                self._found(raised.exc_value, "in a thread")
            if usual:
                usual(raised)

        threading.excepthook = hook

    def _watch_futures(self) -> None:
        """Only of the file's own code, since a library may drop a failed future on purpose."""
        unread, path = self._unread, self._job["path"]
        set_exception, result, exception = Future.set_exception, Future.result, Future.exception

        def failing(future: Future[Any], error: BaseException | None) -> None:
            trace = error.__traceback__ if error else None
            while trace and not trace.tb_frame.f_code.co_filename.startswith(path):
                trace = trace.tb_next
            if trace and error:
                unread[future] = error
            set_exception(future, error)

        def reading(method: Callable[..., Any]) -> Callable[..., Any]:
            def read(future: Future[Any], timeout: float | None = None) -> Any:
                try:
                    return method(future, timeout)
                finally:
                    unread.pop(future, None)

            return read

        methods = {
            "set_exception": failing,
            "result": reading(result),
            "exception": reading(exception),
        }
        for name, method in methods.items():
            setattr(Future, name, method)

    def _on_callback_log(self, record: logging.LogRecord) -> bool:
        if record.exc_info and record.exc_info[1] and not self._in_callbacks:
            self._in_callbacks.append(record.exc_info[1])
        return True

    def _on_asyncio_log(self, record: logging.LogRecord) -> bool:
        if record.exc_info and record.exc_info[1]:
            self._found(record.exc_info[1], "in a task that nobody waited for")
        return True


def _wait_for_native_threads() -> None:
    """A result that was dropped cannot be waited for, but the threads that compute it can."""
    deadline, idle = time.monotonic() + LONGEST_WAIT, 0
    while idle < 2 and time.monotonic() < deadline:
        time.sleep(0.001)
        idle = 0 if _is_native_thread_busy() else idle + 1


def _is_native_thread_busy() -> bool:
    own = [t for t in threading.enumerate() if type(t).__name__ != "_DummyThread"]
    if set(sys._current_frames()) - {thread.ident for thread in own}:
        return True
    if not os.path.isdir("/proc/self/task"):
        # As on macOS. While this thread sleeps, only others can use a processor.
        before = time.process_time()
        time.sleep(0.005)
        return time.process_time() - before > 0.002
    python_ids = {str(getattr(thread, "native_id", os.getpid())) for thread in own}
    try:
        for task in set(os.listdir("/proc/self/task")) - python_ids:
            with open(f"/proc/self/task/{task}/stat") as file:
                name, _, rest = file.read().rpartition(") ")
            # OpenBLAS's threads, which have the program's name, spin for a while after any call.
            if rest.startswith("R") and "(python" not in name:
                return True
    except OSError:
        pass
    return False


def _errors_of_pending_work() -> list[BaseException]:
    jax: Any = sys.modules.get("jax")
    bridge = sys.modules.get("jax._src.xla_bridge") or sys.modules.get("jax._src.lib.xla_bridge")
    # Asking for the arrays would start a backend.
    if not getattr(bridge, "_backends", None):
        return []
    arrays = jax.live_arrays() if hasattr(jax, "live_arrays") else []
    waits = [array.block_until_ready for array in arrays if not array.is_deleted()]
    errors: list[BaseException] = []
    for wait in [*waits, getattr(jax, "effects_barrier", int)]:
        try:
            wait()
        except Exception as error:
            # A donated buffer is no failed computation.
            errors += [] if "deleted" in str(error) else [error]
    return errors


def _may_catch(source: str, scenario: str | None) -> bool:
    """Whether the scenario, or a function of its file that it names, could catch JAX's error."""
    # It is slow to import, and few scenarios come here.
    import ast

    tree = ast.parse(source)
    functions: dict[str, list[ast.AST]] = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            functions.setdefault(node.name, []).append(node)
    name = (scenario or "").partition("[")[0].rpartition("::")[2]
    waiting: list[ast.AST] = functions.pop(name, [tree])
    while waiting:
        for node in ast.walk(waiting.pop()):
            if isinstance(node, ast.ExceptHandler):
                if node.type is None or _HANDLER.search(ast.dump(node.type)):
                    return True
            elif isinstance(node, (ast.Name, ast.Attribute)):
                word = node.id if isinstance(node, ast.Name) else node.attr
                if _HELPER.search(word):
                    return True
                waiting += functions.pop(word, [])
    return False
