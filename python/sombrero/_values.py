"""Checks on the numbers, arrays and paths that users give."""

import math
import numbers
import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._unit_libraries import stated_unit

Floats: TypeAlias = NDArray[np.float64]
PathLike: TypeAlias = str | bytes | os.PathLike[str]

# The same limit as in the file readers: a product of three such numbers still fits a float64.
_LARGEST = 1e90


def is_from_package(value: object, package: str) -> bool:
    """Whether the value's class or a base class is from `package`. Does not import the package."""
    return any(kind.__module__.split(".")[0] == package for kind in type(value).__mro__)


def require_no_unit(value: object, name: str) -> None:
    """Refuses units that Scale.plain() did not convert, which NumPy would silently drop."""
    if (unit := stated_unit(value)) is not None:
        raise InputError(
            f"{name} has the unit {unit}, which cannot be used here; give plain numbers, "
            "or where a unit applies, a quantity of astropy, unyt or pynbody"
        )


def real_number(value: object, name: str) -> float:
    require_no_unit(value, name)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not abs(float(value)) < math.inf:
        raise InputError(f"{name} must be a finite number, not {value!r:.100}")
    return float(value)


def whole_number(value: object, name: str, least: int, most: int) -> int:
    number = real_number(value, name)
    if number != math.floor(number) or not least <= number <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:g}, not {value}")
    return int(number)


def real_array(value: object, name: str) -> NDArray[Any]:
    """Returns a float32 or float64 array in native byte order, copying only if necessary."""
    require_no_unit(value, name)
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked values; fill them, or leave those particles out")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"{name} must be an array of real numbers, not of {array.dtype}")
    is_plain = array.flags.aligned and not any(stride % array.itemsize for stride in array.strides)
    return array if is_plain and array.dtype in (np.float32, np.float64) else array.astype(np.float64)


def require_rows(array: NDArray[Any], name: str) -> None:
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        hint = "; transpose it" if array.ndim == 2 and array.shape[0] in (2, 3) else ""
        raise InputError(f"{name} must have the shape (N, 3) or (N, 2), not {array.shape}{hint}")


def as_3d(array: NDArray[Any], name: str) -> Floats:
    """Returns a copy with three columns, with z = 0 for two-dimensional input."""
    require_rows(array, name)
    rows = np.zeros((len(array), 3))
    rows[:, : array.shape[1]] = array
    return rows


def per_particle(array: NDArray[Any], name: str, count: int) -> NDArray[Any]:
    if array.ndim != 0 and array.shape != (count,):
        raise InputError(
            f"{name} must be one value, or one for each of the {count} particles, not of shape {array.shape}"
        )
    return np.broadcast_to(array, count)


def require_finite(array: NDArray[Any], name: str) -> None:
    unusable = ~(np.abs(array, dtype=np.float64) <= _LARGEST)
    if unusable.any():
        row = f", in row {np.argwhere(unusable)[0][0]}" if unusable.size > 1 else ""
        raise InputError(f"{name} must be finite and below {_LARGEST:g}, not {array[unusable][0]}{row}")


def path_bytes(path: object) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise InputError(f"a file's name must be text or a path, not {path!r:.100}")
    name = os.fsencode(path)
    if not name or b"\0" in name:
        raise InputError(f"{path!r} cannot be a file's name")
    return name
