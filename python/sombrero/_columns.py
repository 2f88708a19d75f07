"""Particle columns as NumPy arrays that pass writes on to their simulation."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._native import core
from ._units import Scale, is_quantity, quantity_with
from ._values import as_3d, per_particle, real_array, require_finite

COMPONENTS = np.array(core.components())
OPTIONAL = tuple(core.optional_columns())
QUANTITIES = {"position": "length", "velocity": "speed", "mass": "mass"} | {
    name: quantity_with(length, mass, speed, time)
    for name, (length, mass, speed, time, volume) in core.optional_columns().items()
    if (length or mass or speed or time) and not volume
}
"""The quantity of each column that has the same unit in 2D and 3D."""
NAMES = ("position", "velocity", "mass", "component", "id", "galaxy", *OPTIONAL)


def check_values(name: str, values: NDArray[Any]) -> None:
    """Validates the values of a whole column, or of any part of one."""
    if name == "component":
        if (unknown := values[~np.isin(values, COMPONENTS)]).size:
            raise InputError(f"component must be one of {', '.join(COMPONENTS)}, not '{unknown[0]}'")
        return
    # In an optional column, NaN means that a particle has no value.
    require_finite(np.nan_to_num(values, posinf=np.inf, neginf=np.inf) if name in OPTIONAL else values, name)
    if name == "mass" and (values < 0).any():
        raise InputError(f"mass must not be negative, and one is {values.min()}")


def checked_column(name: str, given: Any, count: int, scale: Scale) -> NDArray[Any]:
    """Returns a validated copy of `given`, in the scene's units."""
    if name not in NAMES:
        raise InputError(f"there is no column '{name}'; there are {', '.join(NAMES)}")
    if name == "component":
        values = per_particle(np.asarray(given).astype(str), name, count)
        check_values(name, values)
        return values.astype(COMPONENTS.dtype)
    values = real_array(scale.plain(given, QUANTITIES.get(name, ""), name), name)
    check_values(name, values)
    if name in ("position", "velocity"):
        if values.ndim == 1 or (values.ndim == 0 and values == 0):
            values = np.broadcast_to(values, (count, len(values) if values.ndim else 3))
        values = as_3d(values, name)
        if len(values) != count:
            raise InputError(f"{name} has {len(values)} rows, and there are {count} particles")
        return values
    if name not in ("id", "galaxy"):
        return per_particle(values, name, count).astype(np.float64)
    with np.errstate(invalid="ignore"):
        integers = per_particle(np.asarray(given), name, count).astype(
            np.int64 if name == "id" else np.uint16
        )
    if (integers != values).any():
        raise InputError(f"{name} must be whole numbers{' from 0 to 65535' if name == 'galaxy' else ''}")
    return integers


def require_planar(name: str, values: NDArray[Any]) -> None:
    if name in ("position", "velocity") and values[:, 2].any():
        raise InputError(f"the scene has two dimensions, so the z of {name} must be 0")


def for_core(columns: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    stored = dict(columns)
    if "component" in stored:
        order = np.argsort(COMPONENTS)
        stored["component"] = order[np.searchsorted(COMPONENTS[order], stored["component"])].astype(np.uint8)
    return stored


class ColumnBuffer:
    """One column's values at one time, with any edits not yet applied to the simulation."""

    def __init__(self, name: str, values: NDArray[Any], scale: Scale, is_planar: bool) -> None:
        self.name, self.values, self.scale, self.is_planar = name, values, scale, is_planar
        self.is_edited = False
        self.write_error = ""
        """The error message for a write, or empty if the column is writable."""

    def view(self) -> "Column":
        column = self.values.view(Column)
        column.flags.writeable = False
        column.buffer = self
        return column

    def write(self, part: "Column", index: Any, given: Any) -> None:
        if self.write_error:
            raise InputError(self.write_error)
        if self.name == "component":
            given = np.asarray(given).astype(str)
        else:
            given = real_array(self.scale.plain(given, QUANTITIES.get(self.name, ""), self.name), self.name)
        check_values(self.name, given)
        target = part.view(np.ndarray)
        target.flags.writeable = True
        before = np.array(target[index]) if self.is_planar else None
        target[index] = given
        if before is not None:
            try:
                require_planar(self.name, self.values)
            except InputError:
                target[index] = before
                raise
        self.is_edited = True


class Column(np.ndarray[Any, np.dtype[Any]]):
    """A view that NumPy sees as read-only, so any kind of write that is not intercepted here fails."""

    buffer: ColumnBuffer | None = None

    def __array_finalize__(self, source: Any) -> None:
        buffer = getattr(source, "buffer", None)
        is_view = buffer is not None and not self.flags.writeable and np.may_share_memory(self, buffer.values)
        self.buffer = buffer if is_view else None

    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        return part.view(np.ndarray) if isinstance(part, Column) and part.buffer is None else part

    def __setitem__(self, index: Any, given: Any) -> None:
        if self.buffer is None:
            super().__setitem__(index, given)
        else:
            self.buffer.write(self, index, given)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        def plain(value: Any) -> Any:
            return value.view(np.ndarray) if isinstance(value, Column) else value

        def is_linked(value: Any) -> bool:
            return isinstance(value, Column) and value.buffer is not None

        # The ufunc writes to copies, which are then validated and written back.
        targets = options.get("out", inputs[:1] if method == "at" else ())
        if any(map(is_linked, targets)) and any(map(is_quantity, inputs)):
            raise InputError(
                "a column holds plain numbers, so a unit cannot be used in place; assign the result instead"
            )
        copies = tuple(np.array(target) if is_linked(target) else plain(target) for target in targets)
        arguments = [plain(value) for value in inputs]
        if method == "at":
            arguments[0] = copies[0]
        elif targets:
            options["out"] = copies
        result = getattr(ufunc, method)(*arguments, **{name: plain(value) for name, value in options.items()})
        for target, copy in zip(targets, copies, strict=True):
            if is_linked(target):
                target[...] = copy
        return targets[0] if len(targets) == 1 and method != "at" else result

    def copy(self, order: Any = "C") -> Any:
        return np.array(self, order=order)

    def __copy__(self) -> Any:
        return self.copy()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.copy().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))
