"""Between astropy's quantities and a scene's plain numbers."""

import dataclasses
import sys
from typing import Any

from ._errors import InputError

Cgs = tuple[float, float, float]


def is_quantity(value: object) -> bool:
    units = sys.modules.get("astropy.units")
    if units is None:
        return False
    if isinstance(value, list | tuple):
        return len(value) > 0 and is_quantity(value[0])
    # A table's column has a unit without being a Quantity.
    return isinstance(getattr(value, "unit", None), units.UnitBase)


@dataclasses.dataclass(frozen=True)
class Scale:
    """A scene's system of units, and those that its file stated if the system has none."""

    system: str
    stated: Cgs | None = None

    @property
    def is_physical(self) -> bool:
        return self.system != "n-body" or self.stated is not None

    def unit(self, quantity: str) -> Any:
        """astropy's unit for a "length", a "mass" and so on."""
        from astropy import units as u

        if quantity in ("", "angle"):
            return u.deg if quantity else u.dimensionless_unscaled
        if self.system != "n-body":
            length, speed = u.kpc, u.km / u.s
            mass = u.Msun if self.system == "galactic" else u.Unit(1e10 * u.Msun)
        elif self.stated:
            length, mass, speed = (
                u.Unit(size * unit) for size, unit in zip(self.stated, (u.cm, u.g, u.cm / u.s), strict=True)
            )
        else:
            raise InputError('n-body units have no physical scale; use plain numbers, or units="galactic"')
        time = u.Myr if self.system == "galactic" else length / speed
        return {
            "length": length,
            "mass": mass,
            "speed": speed,
            "time": time,
            "rate": time**-1,
            "angular speed": speed / length,
            "acceleration": speed**2 / length,
            "potential": speed**2,
            "energy": mass * speed**2,
            "density": mass / length**3,
            "surface density": mass / length**2,
            "G": length * speed**2 / mass,
        }[quantity]

    def plain(self, value: Any, quantity: str, name: str) -> Any:
        """A quantity's number in these units. Anything else is returned as it is."""
        if not is_quantity(value):
            return value
        from astropy import units as u

        angles = u.dimensionless_angles() if quantity in ("rate", "angular speed") else []
        try:
            return u.Quantity(value).to_value(self.unit(quantity), angles)
        except (u.UnitsError, TypeError, InputError) as error:
            raise InputError(f"{name}: {error}") from None


def has_units(**values: object) -> bool:
    """Whether they all have. Refuses a mixture, whose plain numbers could be in any unit."""
    plain = [name for name, value in values.items() if not is_quantity(value)]
    if 0 < len(plain) < len(values):
        raise InputError(f"{plain[0]} has no unit, and others have; give a unit to all, or to none")
    return not plain
