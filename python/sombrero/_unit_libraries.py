"""The supported unit libraries: astropy, unyt (which yt and swiftsimio use) and pynbody.

A library is imported only when one of its objects is passed in.
"""

import abc
import sys
from typing import Any

import numpy as np

from ._errors import InputError


class UnitLibrary(abc.ABC):
    """Each library converts with its own parsec and solar mass, because their values differ slightly."""

    @abc.abstractmethod
    def owns(self, value: Any) -> bool:
        """Whether `value` is a quantity of this library."""

    @abc.abstractmethod
    def convert(self, value: Any, powers: dict[str, int]) -> Any:
        """Returns plain numbers in the unit that `powers` describes, such as {"km": 1, "s": -1}."""

    @abc.abstractmethod
    def quantity(self, numbers: Any, powers: dict[str, int]) -> Any:
        """The inverse of convert()."""


def _scaled(numbers: Any, factor: float) -> Any:
    """Multiplies in float64, because a galaxy's mass in grams overflows float32."""
    return np.asarray(numbers) if factor == 1 else np.asarray(numbers, np.float64) * factor


def _refuse_comoving(unit: object, how: str) -> None:
    raise InputError(
        f"its unit, {unit}, is comoving, and either physical or comoving lengths could be meant. For "
        f"physical ones, use {how}. For an expanding box, open the snapshot itself, or give plain numbers"
    )


class Astropy(UnitLibrary):
    def owns(self, value: Any) -> bool:
        units = sys.modules.get("astropy.units")
        # A table's column has a unit without being a Quantity.
        return units is not None and isinstance(getattr(value, "unit", None), units.UnitBase)

    def unit(self, powers: dict[str, int]) -> Any:
        from astropy import units as u

        return u.CompositeUnit(1, [u.Unit(name) for name in powers], list(powers.values()))

    def convert(self, value: Any, powers: dict[str, int]) -> Any:
        from astropy import units as u

        unit = self.unit(powers)
        return u.Quantity(value).to_value(unit, u.dimensionless_angles() if unit.is_equivalent("1/s") else [])

    def quantity(self, numbers: Any, powers: dict[str, int]) -> Any:
        return numbers << self.unit(powers)


class Unyt(UnitLibrary):
    def owns(self, value: Any) -> bool:
        unyt = sys.modules.get("unyt")
        return unyt is not None and isinstance(value, unyt.unyt_array)

    @staticmethod
    def _text(powers: dict[str, int]) -> str:
        return "*".join(f"{name}**({power})" for name, power in powers.items()) or "dimensionless"

    def convert(self, value: Any, powers: dict[str, int]) -> Any:
        import unyt

        self._require_physical(value)
        # yt's registry knows a dataset's code units and its h.
        one = unyt.unyt_quantity(1.0, value.units)
        if value.units.dimensions == unyt.dimensions.angle / unyt.dimensions.time:
            one = one / unyt.rad
        try:
            return _scaled(value, float(one.to_value(self._text(powers))))
        except unyt.exceptions.UnytError as error:
            raise InputError(f"its unit is not convertible: {error}") from None

    @staticmethod
    def _require_physical(value: Any) -> None:
        if getattr(value, "comoving", False) and value.cosmo_factor.a_factor != 1:  # swiftsimio's
            _refuse_comoving(value.units, "to_physical()")
        # yt's comoving units end in cm, and its code_length is one of them.
        registry = value.units.registry
        is_comoving = any(
            str(symbol).endswith(("pccm", "code_length")) for symbol in value.units.expr.atoms()
        )
        if is_comoving and "pccm" in registry and registry["pccm"][0] != registry["pc"][0]:
            _refuse_comoving(value.units, 'to("kpc")')

    def quantity(self, numbers: Any, powers: dict[str, int]) -> Any:
        import unyt

        return unyt.unyt_array(numbers, self._text(powers))


class Pynbody(UnitLibrary):
    def owns(self, value: Any) -> bool:
        """A unit such as Unit("0.1 kpc") is a quantity too."""
        units = sys.modules.get("pynbody.units")
        unit = getattr(value, "units", value)
        return units is not None and isinstance(unit, units.UnitBase) and not isinstance(unit, units.NoUnit)

    def unit(self, powers: dict[str, int]) -> Any:
        import pynbody

        names = {"Msun": "Msol", "deg": f"{np.pi / 180!r}"}  # its angles are plain radians
        words = (
            names.get(name, name) + ("" if power == 1 else f"^{power}") for name, power in powers.items()
        )
        return pynbody.units.Unit(" ".join(words) or "1")

    def in_context(self, value: Any, powers: dict[str, int], context: dict[str, float]) -> Any:
        """As convert(), with the scale factor a and the Hubble parameter h that `context` gives."""
        import pynbody

        unit = getattr(value, "units", value)
        try:
            factor = float(unit.ratio(self.unit(powers), **context))
        except pynbody.units.UnitsException:
            raise InputError(f"its unit, {unit}, is not convertible to {self.unit(powers)}") from None
        return factor if unit is value else _scaled(value, factor)

    def convert(self, value: Any, powers: dict[str, int]) -> Any:
        context = value.conversion_context() if hasattr(value, "conversion_context") else {}
        numbers = self.in_context(value, powers, context)
        # A factor of a in a velocity's unit only makes it the peculiar velocity.
        if (
            powers.get("s", 0) == 0
            and context.get("a", 1) != 1
            and self.has_scale_factor(value, powers, context)
        ):
            _refuse_comoving(value.units, 'in_units("kpc")')
        return numbers

    def has_scale_factor(self, value: Any, powers: dict[str, int], context: dict[str, float]) -> bool:
        unit = getattr(value, "units", value)
        return len({self.in_context(unit, powers, context | {"a": a}) for a in (1.0, 0.5)}) > 1

    def quantity(self, numbers: Any, powers: dict[str, int]) -> Any:
        import pynbody

        return pynbody.array.SimArray(numbers, self.unit(powers))


ASTROPY, UNYT, PYNBODY = Astropy(), Unyt(), Pynbody()


def library_of(value: Any) -> UnitLibrary | None:
    """The library of a quantity, or of the first quantity in nested lists."""
    if not isinstance(value, list | tuple):
        return next((library for library in (ASTROPY, UNYT, PYNBODY) if library.owns(value)), None)
    if set(map(type, value)) <= {float, int}:
        return None
    return next(filter(None, map(library_of, value)), None)


def stated_unit(value: Any) -> object:
    """The unit that a value has in any library, such as pint or AMUSE; None for plain numbers."""
    if isinstance(value, list | tuple):
        return stated_unit(value[0]) if value else None
    # A DataFrame's attributes are its columns, which may be named "unit" or "units".
    unit = None if hasattr(value, "iloc") else getattr(value, "units", getattr(value, "unit", None))
    is_plain = (
        unit is None or type(unit).__name__ == "NoUnit" or str(unit) in ("", "dimensionless", "1.00e+00")
    )
    return None if is_plain else unit
