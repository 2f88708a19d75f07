"""Scene keys as keywords, from the same settings table that scene files and the command line use."""

import dataclasses
import functools
import numbers
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._errors import InputError
from ._native import core
from ._units import Scale, is_quantity
from ._values import is_from_package, require_no_unit

_LISTS = ("galaxy", "body", "potential", "file")
_ENTRY = re.compile(rf"({'|'.join(_LISTS)})[._]+(\d+)(?:[._]+(.*))?")


@dataclasses.dataclass(frozen=True)
class Key:
    """One setting of a scene."""

    name: str
    """The name in a scene file. In a keyword, underscores replace the dots."""
    help: str
    values: str
    quantity: str
    unit: str
    """The setting's unit in a scene with galactic units."""
    changes: str
    """What the setting affects: the generated "particles", the "physics" or the "view"."""
    default: Any

    @property
    def keyword(self) -> str:
        return _spelling(self.name)

    def __str__(self) -> str:
        return f"{self.help} ({self.values}{', in ' if self.unit else ''}{self.unit})"


def _spelling(name: str) -> str:
    return re.sub(r"[._-]+", "_", name)


@functools.cache
def _table() -> dict[str, Key]:
    scene = core.Scene()
    for name in _LISTS:
        scene.resize(name, 1)
    defaults = scene.values()
    rows = (
        Key(name.replace(".1.", "."), help_text, values, quantity, unit, changes, defaults[name])
        for name, help_text, values, quantity, unit, changes in scene.describe()
    )
    return {key.keyword: key for key in rows}


def keys() -> dict[str, Key]:
    """Every scene key, with its help."""
    return {key.name: key for key in _table().values()}


def presets() -> dict[str, str]:
    """The presets' names, with their descriptions."""
    return dict(core.presets())


def find_key(name: str) -> tuple[str, Key | None]:
    """Returns the dotted name with its list index, from any spelling, and the Key if there is one."""
    number = "1"
    if entry := _ENTRY.fullmatch(name):
        number, plain = entry[2], f"{entry[1]}.{entry[3]}"
    else:
        plain = name
    key = _table().get(_spelling(plain))
    if key is None:
        # Adding an index creates the list's entry, so that the error can suggest one of its keys.
        return name if entry else re.sub(rf"^({'|'.join(_LISTS)})[._]", r"\1.1.", name), None
    head, _, rest = key.name.partition(".")
    return f"{head}.{number}.{rest}" if head in _LISTS else key.name, key


class Entry(dict[str, Any]):
    """Keys that replace a whole entry of a list. A plain dict would modify the existing entry instead."""


@dataclasses.dataclass
class Changes:
    """Changes to a scene, with nested keywords flattened to dotted names."""

    values: dict[str, Any] = dataclasses.field(default_factory=dict)
    lists: dict[str, int] = dataclasses.field(default_factory=dict)
    """The lists that are replaced, with their new lengths."""

    @classmethod
    def of(cls, given: Mapping[str, Any], prefix: str = "") -> "Changes":
        changes = cls()
        for name, value in changes._flatten(given, prefix):
            changes.values[find_key(name)[0]] = value
        return changes

    def _flatten(self, given: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
        for word, value in given.items():
            name = f"{prefix}{word}"
            if name in _LISTS and (isinstance(value, Entry) or not isinstance(value, Mapping)):
                entries = value if isinstance(value, list | tuple) else [value]
                self.lists[name] = len(entries)
                for number, entry in enumerate(entries, 1):
                    if is_from_package(entry, "galpy") or is_from_package(entry, "gala") or callable(entry):
                        raise InputError(f"{name} takes scene keys; give another library's as external=")
                    if not isinstance(entry, Mapping):
                        raise InputError(f"{name} must be a dict of its keys, or a list of those")
                    yield from self._flatten(entry, f"{name}.{number}.")
            elif isinstance(value, Mapping):
                yield from self._flatten(value, f"{name}.")
            elif name.endswith("sky") and is_from_package(value, "astropy"):
                from ._sky import keys_of_place  # that module needs this one

                yield from self._flatten(keys_of_place(value, name), f"{name}.")
            else:
                yield name, value

    def acting_on(self, *kinds: str) -> list[str]:
        """The names that change the "particles", the "physics" or the "view"."""
        lists = [name for name in self.lists if ("physics" if name == "potential" else "particles") in kinds]
        return lists + [name for name in self.values if (key := find_key(name)[1]) and key.changes in kinds]

    def apply(self, scene: core.Scene, stated: tuple[float, float, float] | None = None) -> None:
        for name, count in self.lists.items():
            scene.resize(name, 0)
            scene.resize(name, count)
        for name in self.values:
            # As on the command line, setting a key of the next potential or file appends that entry.
            entry = _ENTRY.fullmatch(name)
            is_next = entry is not None and int(entry[2]) == scene.count(entry[1]) + 1
            if entry and is_next and (entry[1] in ("potential", "file") or int(entry[2]) == 1):
                scene.resize(entry[1], int(entry[2]))
        if "units" in self.values:
            scene.assign([("units", _text_of("units", self.values["units"], Scale(scene.units)))])
        scale = Scale(scene.units, stated)
        scene.assign(
            [(_encodable(name), _text_of(name, value, scale)) for name, value in self.values.items()]
        )


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _text_of(name: str, value: Any, scale: Scale) -> str:
    key = find_key(name)[1]
    if key and is_quantity(value):
        value = scale.plain(value, "G" if name == "G" else key.quantity, name)
    require_no_unit(value, name)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        return "" if key and key.values == "text" else "auto"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, int) else repr(float(value))
    if isinstance(value, list | tuple):
        return f"[{', '.join(_text_of(name, part, scale) for part in value[:20])}]"
    return _encodable(os.fsdecode(value) if isinstance(value, os.PathLike) else str(value))


def describe_keys(section: str = "") -> str:
    """For a docstring: the keywords of one section of the table, or of all of it."""
    prefix = _spelling(f"{section}.") if section else ""
    lines = (
        f"    {keyword.removeprefix(prefix)} = {key.default!r}\n        {key}\n"
        for keyword, key in _table().items()
        if keyword.startswith(prefix)
    )
    return f"\n\nKeywords:\n{''.join(lines)}"
