"""A scene's potentials as those of galpy and gala."""

import dataclasses
import functools
import math
import operator
from typing import Any

import numpy as np

from ._errors import InputError
from ._units import Scale
from ._values import Floats

_SOLAR_RADIUS, _SOLAR_SPEED = 8.0, 220.0  # galpy's usual units, in kpc and km/s


@dataclasses.dataclass(frozen=True)
class HostField:
    """One formula, in the scene's lengths and speeds, whose ratio is its unit of time."""

    key: str
    kind: str
    strength: float
    """G M, or the squared circular speed."""
    position: Floats
    axes: Floats
    """Its own x, y and z axes at time 0, as rows."""
    moves: bool
    radius: float
    height: float
    length: float
    slope: float
    axis_ratio: float
    axis_ratio_y: float
    angle: float
    node: float
    pattern_speed: float
    growth_time: float
    growth_start: float
    growth_from: float

    def refuse(self, library: str, **settings: bool) -> None:
        """Raises for the first setting that holds."""
        for name, holds in settings.items():
            if holds:
                what = f"kind = {self.kind}" if name == "kind" else f"{name}, for the kind {self.kind},"
                raise InputError(f"{self.key}.{what} has no counterpart in {library}")

    def refuse_common(self, library: str, flattens: tuple[str, ...], triaxial: tuple[str, ...]) -> None:
        if self.moves:
            raise InputError(f"{self.key} has a velocity or recoils, which has no counterpart in {library}")
        self.refuse(
            library,
            kind=self.kind == "multipole",
            axis_ratio=self.axis_ratio != 1 and self.kind not in flattens,
            axis_ratio_y=self.axis_ratio_y != 1 and self.kind not in triaxial,
        )


def _galpy_shape(field: HostField, strength: float, length: float, speed: float) -> Any:
    """At the origin and along galpy's axes. `length` and `speed` are galpy's units, in the scene's."""
    from galpy import potential

    mass, radius = strength / (speed**2 * length), field.radius / length
    match field.kind:
        case "point":
            return potential.KeplerPotential(amp=mass)
        case "plummer" if field.axis_ratio != 1:
            return potential.FlattenedPowerPotential(amp=mass, alpha=1, q=field.axis_ratio, core=radius)
        case "plummer":
            return potential.PlummerPotential(amp=mass, b=radius)
        case "hernquist":
            return potential.HernquistPotential(amp=2 * mass, a=radius)
        case "nfw":
            return potential.NFWPotential(amp=mass, a=radius)
        case "logarithmic":
            along_y = None if field.axis_ratio_y == 1 else field.axis_ratio_y
            return potential.LogarithmicHaloPotential(
                amp=strength / speed**2, core=radius, q=field.axis_ratio, b=along_y
            )
        case "miyamoto-nagai":
            return potential.MiyamotoNagaiPotential(amp=mass, a=radius, b=field.height / length)
        case "power-law":
            volume = 2 * math.pi * radius ** (3 - field.slope) * math.gamma(1.5 - field.slope / 2)
            return potential.PowerSphericalPotentialwCutoff(amp=mass / volume, alpha=field.slope, rc=radius)
        case "bar":
            return potential.SoftenedNeedleBarPotential(
                amp=mass, a=field.length / length, b=radius, c=field.height / length, pa=0, omegab=0
            )
    return field.refuse("galpy", kind=True)


def _galpy_potential(field: HostField, length: float, speed: float) -> Any:
    from galpy import potential

    field.refuse_common("galpy", ("plummer", "logarithmic"), ("logarithmic",))
    time = length / speed
    result = _galpy_shape(field, field.strength, length, speed)
    if field.growth_time > 0:
        result = potential.DehnenSmoothWrapperPotential(
            amp=1 - field.growth_from,
            pot=result,
            tform=field.growth_start / time,
            tsteady=field.growth_time / time,
        )
        if field.growth_from > 0:
            result += _galpy_shape(field, field.growth_from * field.strength, length, speed)
    if field.kind == "bar" or field.axis_ratio_y != 1:
        result = potential.SolidBodyRotationWrapperPotential(
            pot=result, omega=field.pattern_speed * time, pa=field.node + field.angle
        )
    pole = field.axes[2]
    if pole[2] != 1:
        # galpy tilts about the line of nodes. Upside down it has no such line to go by.
        field.refuse("galpy", inclination=bool(pole[2] < -0.999999))
        result = potential.RotateAndTiltWrapperPotential(pot=result, zvec=pole, galaxy_pa=0)
    if field.position.any():
        result = potential.RotateAndTiltWrapperPotential(pot=result, offset=-field.position / length)
    return result


def to_galpy(fields: list[HostField], scale: Scale) -> Any:
    from galpy import potential

    length = speed = 1.0
    if scale.is_physical:
        from astropy import units as u

        length = float(scale.plain(_SOLAR_RADIUS * u.kpc, "length", "ro"))
        speed = float(scale.plain(_SOLAR_SPEED * u.km / u.s, "speed", "vo"))
    total = functools.reduce(operator.add, (_galpy_potential(field, length, speed) for field in fields))
    if scale.is_physical:
        potential.turn_physical_on(total, ro=_SOLAR_RADIUS, vo=_SOLAR_SPEED)
    return total


def _gala_potential(field: HostField, scale: Scale) -> Any:
    from gala import potential, units

    field.refuse_common("gala", ("nfw", "logarithmic"), ("nfw", "logarithmic"))
    field.refuse("gala", pattern_speed=field.pattern_speed != 0, growth_time=field.growth_time > 0)
    length = speed = gravity = 1
    if scale.is_physical:
        from astropy.constants import G

        length, speed, gravity = scale.unit("length"), scale.unit("speed"), G
    mass = field.strength * speed**2 * length / gravity
    radius, height = field.radius * length, field.height * length
    kinds = {
        "point": ("Kepler", {"m": mass}),
        "plummer": ("Plummer", {"m": mass, "b": radius}),
        "hernquist": ("Hernquist", {"m": mass, "c": radius}),
        "nfw": ("NFW", {"m": mass, "r_s": radius, "b": field.axis_ratio_y, "c": field.axis_ratio}),
        "logarithmic": (
            "Logarithmic",
            {
                "v_c": field.strength**0.5 * speed,
                "r_h": radius,
                "q2": field.axis_ratio_y,
                "q3": field.axis_ratio,
            },
        ),
        "miyamoto-nagai": ("MiyamotoNagai", {"m": mass, "a": radius, "b": height}),
        "power-law": ("PowerLawCutoff", {"m": mass, "alpha": field.slope, "r_c": radius}),
        "bar": ("LongMuraliBar", {"m": mass, "a": field.length * length, "b": radius, "c": height}),
    }
    field.refuse("gala", kind=field.kind not in kinds)
    name, parameters = kinds[field.kind]
    return getattr(potential, f"{name}Potential")(
        **parameters,
        units=units.galactic if scale.is_physical else None,
        origin=field.position * length,
        R=None if np.array_equal(field.axes, np.eye(3)) else field.axes,
    )


def to_gala(fields: list[HostField], scale: Scale) -> Any:
    from gala import potential

    parts = {f"{field.key} {field.kind}": _gala_potential(field, scale) for field in fields}
    return potential.CCompositePotential(**parts) if len(parts) > 1 else next(iter(parts.values()))
