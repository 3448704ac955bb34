"""Passes values between two environments, whose NumPys cannot read each other's pickles."""

from __future__ import annotations

import io
import pickle
import traceback
from typing import IO, Any

import jax.numpy as jnp
import numpy as np

from .places import PROBE


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> Any:
        if not isinstance(value, (np.ndarray, np.generic)):
            return None
        array, data = np.asarray(value), io.BytesIO()
        # NumPy's format lacks bfloat16 and its like, all of which float32 holds exactly.
        np.save(data, array if array.dtype.isbuiltin == 1 else array.astype(np.float32))
        return array.dtype.name, data.getvalue()


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, saved: Any) -> Any:
        dtype, data = saved
        return np.load(io.BytesIO(data)).astype(jnp.dtype(dtype), copy=False)


def send(file: IO[bytes], value: Any) -> None:
    data = io.BytesIO()
    _Pickler(data, protocol=4).dump(value)
    file.write(data.tell().to_bytes(8, "little"))
    file.write(data.getbuffer())
    file.flush()


def receive(file: IO[bytes]) -> Any:
    """Raises EOFError if the other side has gone."""
    size = int.from_bytes(file.read(8), "little")
    return _Unpickler(io.BytesIO(file.read(size))).load()


def save(path: str, value: Any) -> None:
    with open(path, "wb") as file:
        send(file, value)


def load(path: str) -> Any:
    with open(path, "rb") as file:
        return receive(file)


def problem_of(error: Exception) -> str:
    """An error of our own work, with the last of our functions that it passed through."""
    ours = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(PROBE)]
    ours = [frame for frame in ours if frame.name != "watched"]
    return f"in {ours[-1].name}, {type(error).__name__}: {error}"[:300]
