"""Conversion between quantities with units and a scene's plain numbers."""

import dataclasses
from typing import Any

import numpy as np

from ._errors import InputError
from ._unit_libraries import ASTROPY, UnitLibrary, library_of

Cgs = tuple[float, float, float]

_DIMENSIONS = {
    "length": (1, 0, 0),
    "mass": (0, 1, 0),
    "speed": (0, 0, 1),
    "time": (1, 0, -1),
    "rate": (-1, 0, 1),
    "angular speed": (-1, 0, 1),
    "acceleration": (-1, 0, 2),
    "potential": (0, 0, 2),
    "energy": (0, 1, 2),
    "density": (-3, 1, 0),
    "surface density": (-2, 1, 0),
    "G": (1, -1, 2),
}
"""The powers of the units of length, mass and speed."""


def quantity_with(length: int, mass: int, speed: int, time: int) -> str:
    """The name of the quantity with these powers of the units. It gets one if it has none."""
    powers = (length + time, mass, speed - time)
    name = next((name for name, known in _DIMENSIONS.items() if known == powers), str(powers))
    _DIMENSIONS[name] = powers
    return name


def is_quantity(value: object) -> bool:
    return library_of(value) is not None


@dataclasses.dataclass(frozen=True)
class Scale:
    """A scene's unit system and, for n-body units, any physical units that its file stated."""

    system: str
    stated: Cgs | None = None

    @property
    def is_physical(self) -> bool:
        return self.system != "n-body" or self.stated is not None

    def measure(self, quantity: str) -> tuple[float, dict[str, int]]:
        """The unit of a "length", a "mass" and so on, as a factor and the powers of named units."""
        if quantity in ("", "angle"):
            return 1, {"deg": 1} if quantity else {}
        if not self.is_physical:
            raise InputError('n-body units have no physical scale; use plain numbers, or units="galactic"')
        if self.system == "galactic" and quantity in ("time", "rate"):
            return 1, {"Myr": 1 if quantity == "time" else -1}
        length, mass, speed = _DIMENSIONS[quantity]
        if self.system == "n-body" and self.stated:
            factor = self.stated[0] ** length * self.stated[1] ** mass * self.stated[2] ** speed
            powers = {"cm": length + speed, "g": mass, "s": -speed}
        else:
            factor = 1 if self.system == "galactic" else 1e10**mass
            powers = {"kpc": length, "Msun": mass, "km": speed, "s": -speed}
        return factor, {name: power for name, power in powers.items() if power}

    def unit(self, quantity: str) -> Any:
        """The same unit as measure() gives, as an astropy unit."""
        from astropy import units as u

        factor, powers = self.measure(quantity)
        return u.Unit(factor * ASTROPY.unit(powers))

    def with_unit(self, numbers: Any, quantity: str, library: UnitLibrary) -> Any:
        factor, powers = self.measure(quantity)
        return library.quantity(numbers if factor == 1 else factor * numbers, powers)

    def plain(self, value: Any, quantity: str, name: str) -> Any:
        """Converts a quantity to plain numbers in these units. Any other value is returned unchanged."""
        library = library_of(value)
        if library is None:
            return value
        if isinstance(value, list | tuple):
            if quantity and any(not is_quantity(part) and np.any(part) for part in value):
                raise InputError(f"{name}: some of its numbers have a unit, and others have none")
            return [self.plain(part, quantity, name) for part in value]
        if np.ma.is_masked(value):
            raise InputError(f"{name} has masked values; fill them, or leave those particles out")
        try:
            factor, powers = self.measure(quantity)
            numbers = library.convert(value, powers)
        except (ValueError, TypeError) as error:
            raise InputError(f"{name}: {error}") from None
        return numbers if factor == 1 else numbers / np.float64(factor)


def has_units(**values: object) -> bool:
    """Whether all the values have units. A mixture is refused, as its plain numbers are ambiguous."""
    plain = [name for name, value in values.items() if not is_quantity(value)]
    if 0 < len(plain) < len(values):
        raise InputError(f"{plain[0]} has no unit, and others have; give a unit to all, or to none")
    return not plain
