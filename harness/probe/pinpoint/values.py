"""Arrays: their digests, and how far two of them lie apart."""

from __future__ import annotations

import difflib
import hashlib
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

# So many units in the last place are rounding, whatever the operation.
FEW_ULPS = 16
NOTHING = np.zeros(0, bool)


def as_numpy(value: Any) -> Any:
    """A key becomes its bits, and what is no array of numbers an empty one."""
    if isinstance(value, jax.Array) and jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key):
        value = value._base_array
    try:
        array = np.asarray(value)
    except Exception:
        return NOTHING
    return NOTHING if array.dtype.hasobject or not array.dtype.itemsize else array


def like(model: Any, array: Any) -> Any:
    """The array as a JAX value of the model's kind, so that no function is traced anew for it."""
    if isinstance(model, jax.Array) and jax.dtypes.issubdtype(model.dtype, jax.dtypes.prng_key):
        return jax.random.wrap_key_data(jnp.asarray(array), impl=jax.random.key_impl(model))
    if not isinstance(model, jax.Array) or as_numpy(model) is NOTHING:
        return model
    value = jax.device_put(np.array(array), model.sharding if model._committed else None)
    if model.aval.weak_type:
        return jax._src.lax.lax._convert_element_type(value, model.dtype, weak_type=True)
    return value


def digest(array: Any) -> int:
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return int.from_bytes(hashlib.sha1(data).digest()[:8], "little")


def combined(digests: Sequence[int]) -> int:
    """One digest of many, in any order, as two releases may pass arguments in another."""
    return sum(digests) % 2**64


def signature(array: Any) -> tuple[tuple[int, ...], str]:
    return array.shape, array.dtype.name


def paired(these: Sequence[Any], those: Sequence[Any]) -> list[tuple[int, int]]:
    """The places at which two lists have equal items, keeping their order."""
    if list(these) == list(those):
        return [(index, index) for index in range(len(these))]
    blocks = difflib.SequenceMatcher(None, these, those, autojunk=False).get_matching_blocks()
    return [(a + n, b + n) for a, b, size in blocks for n in range(size)]


def paired_arrays(these: Sequence[Any], those: Sequence[Any]) -> list[tuple[int, int]]:
    return paired(list(map(signature, these)), list(map(signature, those)))


def is_inexact(dtype: Any) -> bool:
    return bool(jax.dtypes.issubdtype(dtype, np.inexact))


def epsilon(dtype: Any) -> float:
    return float(jnp.finfo(dtype).eps) if is_inexact(dtype) else 0.0


def too_much(dtype: Any) -> float:
    """A relative error that no one operation's rounding reaches: about half of the digits."""
    return float(3 * epsilon(dtype) ** 0.5)


def wide(array: Any) -> Any:
    return np.asarray(array).astype(np.complex128 if np.iscomplexobj(array) else np.float64)


def gaps(one: Any, other: Any) -> Any:
    """Element by element. A NaN agrees with a NaN, and lies infinitely far from all else."""
    one, other = wide(one), wide(other)
    with np.errstate(all="ignore"):
        apart = np.abs(one - other)
    is_same = (one == other) | (np.isnan(one) & np.isnan(other))
    return np.where(is_same, 0.0, np.where(np.isnan(apart), np.inf, apart))


def sizes(*arrays: Any) -> Any:
    """Element by element, the largest finite magnitude."""
    return np.max([np.nan_to_num(np.abs(wide(a)), posinf=0.0) for a in arrays], axis=0)


def error(one: Any, other: Any) -> float:
    """The largest gap, as a share of the largest value. Integers that differ are infinitely far."""
    largest = float(np.max(gaps(one, other), initial=0.0))
    if not largest:
        return 0.0
    scale = float(np.max(sizes(one, other)))
    return largest / scale if scale and is_inexact(one.dtype) else float("inf")


def beyond_rounding(one: Any, other: Any) -> Any:
    """Which elements differ by more than a few units in their own last place."""
    if not is_inexact(one.dtype):
        return np.asarray(one != other)
    # Some kernels flush the numbers below this to zero.
    smallest = float(jnp.finfo(one.dtype).tiny)
    return gaps(one, other) > FEW_ULPS * epsilon(one.dtype) * sizes(one, other) + smallest


def is_close(one: Any, other: Any, tolerance: float | None = None) -> bool:
    if one.shape != other.shape or is_inexact(one.dtype) != is_inexact(other.dtype):
        return False
    return error(one, other) <= (too_much(one.dtype) / 30 if tolerance is None else tolerance)


def differences(one: Any, other: Any, where: Any, reference: Any = None) -> dict[str, Any]:
    """How many elements differ, and the first few, for a person to read."""

    def texts(array: Any) -> list[str]:
        return [str(np.asarray(array).astype(one.dtype)[index]) for index in first]

    first = [tuple(map(int, index)) for index in np.argwhere(where)[:3]]
    return {
        "differing": int(np.sum(where)),
        "shape": list(one.shape),
        "dtype": one.dtype.name,
        "indexes": first,
        "first": texts(one),
        "second": texts(other),
        "reference": [] if reference is None else texts(reference),
    }
