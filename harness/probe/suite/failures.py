"""An exception as plain data, with the size of the difference where it is about numbers."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
import traceback
from collections.abc import Iterator
from typing import Any

_RUNNERS = ("_pytest", "pluggy", "xdist", "importlib", "unittest", __name__.partition(".")[0])
_WRAPPERS = ("CollectError", "ConftestImportFailure")
MAX_MESSAGE = 4000
MAX_FRAMES = 60
# The last `allclose` or `isclose` of this test, if it said no.
_refused: dict[str, float] = {}


def describe(error: BaseException) -> dict[str, Any]:
    """Its class, message and frames. pytest's wrapper of an import's error is taken off."""
    while type(error).__name__ in _WRAPPERS and (error.__cause__ or error.__context__):
        error = error.__cause__ or error.__context__ or error
    frames = [
        [os.path.abspath(frame.f_code.co_filename), line, frame.f_code.co_name]
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _RUNNERS
    ]
    message = "(its message cannot be printed)"
    with contextlib.suppress(Exception):
        message = str(error)[:MAX_MESSAGE]
    return {
        "ending": "raised",
        "name": type(error).__name__,
        "message": message,
        "frames": frames[-MAX_FRAMES:],
        "gap": _gap_behind(error) if isinstance(error, AssertionError) else None,
    }


@contextlib.contextmanager
def watching_comparisons(is_wanted: bool) -> Iterator[None]:
    """`assert allclose(a, b)` fails without a number, so inside, each such call is measured."""
    modules = [sys.modules.get(name) for name in ("numpy", "jax.numpy")] if is_wanted else []
    originals = [
        (module, name, getattr(module, name))
        for module in modules
        for name in ("allclose", "isclose")
        if hasattr(module, name)
    ]
    _refused.clear()
    for module, name, function in originals:
        setattr(module, name, _measuring(function))
    try:
        yield
    finally:
        for module, name, function in originals:
            setattr(module, name, function)


def _measuring(function: Any) -> Any:
    @functools.wraps(function)
    def measured(*arguments: Any, **options: Any) -> Any:
        result = function(*arguments, **options)
        # A traced value has no numbers yet.
        with contextlib.suppress(Exception):
            is_close = sys.modules["numpy"].asarray(result).all()
            _refused.clear()
            if not is_close:
                call = inspect.signature(function).bind(*arguments, **options)
                call.apply_defaults()
                _refused.update(_gap(*(call.arguments[n] for n in ("a", "b", "rtol", "atol"))))
        return result

    return measured


def _gap_behind(error: BaseException | None) -> dict[str, float] | None:
    """From NumPy's assert_allclose, which a library may have wrapped in errors of its own."""
    for _ in range(5):
        if error is None:
            break
        for frame, _line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_name == "assert_allclose":
                with contextlib.suppress(Exception):
                    return _gap(*(frame.f_locals[n] for n in ("actual", "desired", "rtol", "atol")))
        error = error.__cause__ or error.__context__
    return dict(_refused) or None


def _gap(actual: Any, desired: Any, rtol: Any, atol: Any) -> dict[str, float]:
    """Of the element that is furthest past its tolerance. Raises where there is none."""
    np = sys.modules["numpy"]
    actual, desired = (np.asarray(each).astype(complex) for each in (actual, desired))
    with np.errstate(all="ignore"):
        is_same = (actual == desired) | (np.isnan(actual) & np.isnan(desired))
        difference = np.where(is_same, 0, abs(actual - desired))
        allowed = np.broadcast_to(atol + rtol * abs(desired), difference.shape)
        times = np.where(is_same, 0, difference / allowed)
    worst = np.argmax(times)
    if times.flat[worst] <= 1:
        raise ValueError("the numbers agree")
    return {"difference": float(difference.flat[worst]), "allowed": float(allowed.flat[worst])}
