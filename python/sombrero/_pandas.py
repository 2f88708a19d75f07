"""Particles to and from pandas."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns, _metadata, _sky
from ._errors import InputError
from ._keys import Changes
from ._native import core, warn
from ._state import State
from ._units import Scale
from ._values import real_number

_AXES = {"position": ["x", "y", "z"], "velocity": ["vx", "vy", "vz"]}


def to_pandas(state: State, more: Mapping[str, Any]) -> Any:
    import pandas as pd

    table: dict[str, Any] = {}
    for name in sorted(state.columns, key=lambda name: name not in ("id", "component")):
        values = np.array(getattr(state, name))
        table |= dict(zip(_AXES[name], values.T, strict=True)) if name in _AXES else {name: values}
    table["component"] = pd.Categorical(table["component"])
    frame = pd.DataFrame({**table, **more})
    frame.attrs.update(_metadata.settings_of(state), time=state.time)
    return frame


def _numbers(column: Any) -> Any:
    if hasattr(column.dtype, "units"):
        raise InputError(
            f"the table's {column.name} has a unit in its dtype; put it in the name, as in x_kpc"
        )
    try:
        return column.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"the table's {column.name} must be numbers: {error}") from None


def _text(column: Any) -> tuple[NDArray[np.int64], list[str]]:
    """Returns each row's index into the distinct values, and those values. A missing value becomes ""."""
    codes, values = column.factorize()
    return codes.astype(np.int64) + 1, ["", *map(str, values)]


def _labels(column: Any) -> NDArray[Any]:
    """Ids or components. A nullable column of integers would be rounded to floats on its way to NumPy."""
    return np.asarray(column.to_numpy(None if isinstance(column.dtype, np.dtype) else object))


def _name_of(label: object) -> str:
    """A column's name. In a MultiIndex, the last level holds the unit."""
    if isinstance(label, tuple):
        return f"{label[0]} [{label[-1]}]" if len(label) > 1 and label[-1] else str(label[0])
    return str(label)


def from_pandas(frame: Any, columns: str, keys: Mapping[str, Any]) -> tuple[core.Source, dict[str, Any]]:
    """Reads the table like a CSV file. Returns the particles, and the scene keys still to apply."""
    keys = _metadata.overridden(_metadata.keys_from(frame.attrs, keys), keys)
    labels = [_name_of(label) for label in frame.columns]
    if "ra" in (used := core.table_fields(labels, columns)):
        stars = {name: frame.iloc[:, index] for name, index in used.items()}
        plain = {
            name: _labels(column) if name in ("id", "component") else _numbers(column)
            for name, column in stars.items()
        }
        return _sky.source_of_catalogue(labels, plain, keys, columns), keys
    scene = core.Scene()
    Changes.of({"units": keys.get("units", "n-body"), "G": keys.get("G")}).apply(scene)
    scale = Scale(scene.units)

    # Keywords may give whole columns, in place of the table's.
    given = {name: keys.pop(name) for name in _columns.NAMES if name in keys}
    if "galaxy" in frame:
        given.setdefault("galaxy", frame["galaxy"].to_numpy())
        frame = frame.drop(columns="galaxy")
    names = [_name_of(label) for label in frame.columns]
    fields = {name: frame.iloc[:, index] for name, index in core.table_fields(names, columns).items()}
    if "mass" in given and "mass" not in fields:
        names.append("mass")
    if "vx" not in fields and "velocity" not in given:
        warn("the table has no vx, vy and vz, so the particles start at rest")

    values = {name: _numbers(fields[name]) for name in ("mass", *_columns.OPTIONAL) if name in fields}
    for name, axes in _AXES.items():
        if axes[0] in fields:
            values[name] = np.column_stack([_numbers(fields[axis]) for axis in axes if axis in fields])
    if "id" in fields and isinstance(fields["id"].dtype, np.dtype) and fields["id"].dtype.kind == "i":
        values["id"] = fields.pop("id").to_numpy()
    values |= given
    checked = {name: _columns.checked_column(name, values[name], len(frame), scale) for name in values}
    texts: dict[str, Any] = {
        name: _text(fields[name]) for name in ("id", "component", "time") if name in fields
    }

    source = core.source_of_table(names, columns, scene, len(frame), _columns.for_core(checked), texts)
    time = Scale(scene.units, source.stated_units).plain(keys.pop("time", 0), "time", "time")
    core.set_start_time(source, real_number(time, "time"))
    return source, keys
