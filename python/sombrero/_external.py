"""Fields from Python functions, galpy and gala, in a scene's units."""

import abc
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ._errors import InputError
from ._native import warn
from ._units import Scale
from ._values import Floats, as_3d, is_from_package, real_array, require_finite


class Field(abc.ABC):
    """The interface that the compiled module calls. Positions have the shape (N, 3)."""

    def __init__(self, given: Any, name: str, scale: Scale) -> None:
        self.given, self.name, self._scale = given, name, scale

    @abc.abstractmethod
    def _acceleration(self, position: Floats, time: float) -> Any: ...

    @abc.abstractmethod
    def _potential(self, position: Floats, time: float) -> Any: ...

    def _checked(self, result: Any, quantity: str, *shapes: tuple[int, ...]) -> Floats:
        name = f"the {quantity} of the external field {self.name}"
        values = real_array(self._scale.plain(result, quantity, name), name)
        if values.shape not in shapes:
            raise InputError(f"{name} must have the shape {shapes[0]}, not {values.shape}")
        require_finite(values, name)
        return np.ascontiguousarray(values, np.float64)

    def accelerations(self, position: Floats, time: float) -> Floats:
        result = self._acceleration(position, time)
        return as_3d(self._checked(result, "acceleration", position.shape, (len(position), 2)), self.name)

    def potentials(self, position: Floats, time: float) -> Floats | None:
        result = self._potential(position, time)
        return None if result is None else self._checked(result, "potential", (len(position),))

    def warn_if_without_potential(self) -> None:  # noqa: B027 - the libraries' fields all have one
        pass


class _Function(Field):
    def __init__(self, function: Callable[..., Any], scale: Scale) -> None:
        super().__init__(function, getattr(function, "__name__", type(function).__name__), scale)
        try:
            second = list(inspect.signature(function).parameters.values())[1:2]
        except ValueError:
            second = []
        self._takes_time = any(
            parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
            and (parameter.default is parameter.empty or parameter.name in ("t", "time"))
            for parameter in second
        )
        self._lacks_potential = False

    def _evaluate(self, position: Floats, time: float) -> tuple[Any, Any]:
        result = self.given(position, time) if self._takes_time else self.given(position)
        is_pair = isinstance(result, tuple) and len(result) == 2 and np.ndim(result[0]) == 2
        self._lacks_potential = not is_pair
        return (result[0], result[1]) if is_pair else (result, None)

    def _acceleration(self, position: Floats, time: float) -> Any:
        return self._evaluate(position, time)[0]

    def _potential(self, position: Floats, time: float) -> Any:
        return None if self._lacks_potential else self._evaluate(position, time)[1]

    def warn_if_without_potential(self) -> None:
        if self._lacks_potential:
            warn(
                f"the energy leaves out the external field {self.name}; "
                "let it return (acceleration, potential)"
            )


class _Galpy(Field):
    """A galpy potential. A scene with no physical scale is taken to be in galpy's natural units."""

    def __init__(self, potential: Any, scale: Scale) -> None:
        from galpy.util import conversion

        super().__init__(potential, f"{type(potential).__name__} of galpy", scale)
        _refuse_dissipative(potential)
        self._length = self._speed = self._time = 1.0
        if scale.is_physical:
            from astropy import units as u

            physical = conversion.get_physical(potential)
            length, speed = physical["ro"] * u.kpc, physical["vo"] * u.km / u.s
            self._length = scale.plain(length, "length", "ro")
            self._speed = scale.plain(speed, "speed", "vo")
            self._time = scale.plain(length / speed, "time", "ro / vo")

    def _evaluate(self, function: Callable[..., Any], position: Floats, time: float) -> Floats:
        x, y, z = position.T / self._length
        radius, angle = _cylindrical(x, y)
        options = {"t": time / self._time, "use_physical": False}
        try:
            return np.broadcast_to(function(self.given, radius, z, phi=angle, **options), len(z))
        except (TypeError, ValueError):  # some potentials take one point at a time
            points = zip(radius, z, angle, strict=True)
            return np.array(
                [function(self.given, r, height, phi=phi, **options) for r, height, phi in points]
            )

    def _acceleration(self, position: Floats, time: float) -> Any:
        from galpy import potential

        radius, angle = _cylindrical(*(position.T[:2] / self._length))
        radial = self._evaluate(potential.evaluateRforces, position, time)
        azimuthal = self._evaluate(potential.evaluatephitorques, position, time) / radius
        vertical = self._evaluate(potential.evaluatezforces, position, time)
        cos, sin = np.cos(angle), np.sin(angle)
        acceleration = np.column_stack(
            [radial * cos - azimuthal * sin, radial * sin + azimuthal * cos, vertical]
        )
        return acceleration * self._speed**2 / self._length

    def _potential(self, position: Floats, time: float) -> Any:
        from galpy import potential

        return self._evaluate(potential.evaluatePotentials, position, time) * self._speed**2


def _refuse_dissipative(potential: Any) -> None:
    from galpy.potential.DissipativeForce import DissipativeForce

    for part in potential if isinstance(potential, Iterable) else [potential]:
        if part is not potential:  # a single force iterates over itself
            _refuse_dissipative(part)
        elif isinstance(part, DissipativeForce):
            raise InputError(
                f"galpy's {type(part).__name__} depends on velocity, and an external field cannot; "
                "for dynamical friction, give the host as potential= and set friction=True"
            )


def _cylindrical(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Returns (R, phi). R is kept above zero, because galpy divides by it."""
    return np.maximum(np.hypot(x, y), 1e-12), np.arctan2(y, x)


class _Gala(Field):
    def __init__(self, potential: Any, scale: Scale) -> None:
        from gala.units import DimensionlessUnitSystem

        super().__init__(potential, f"{type(potential).__name__} of gala", scale)
        self._has_units = not isinstance(potential.units, DimensionlessUnitSystem)
        if self._has_units != scale.is_physical:
            raise InputError(
                f"{self.name} has {'' if self._has_units else 'no '}units, unlike the scene; "
                f'use units="{"galactic" if self._has_units else "n-body"}"'
            )

    def _evaluate(self, function: Callable[..., Any], position: Floats, time: float) -> Any:
        if not self._has_units:
            return function(position.T, t=time).value.T
        return function(position.T * self._scale.unit("length"), t=time * self._scale.unit("time")).T

    def _acceleration(self, position: Floats, time: float) -> Any:
        return self._evaluate(self.given.acceleration, position, time)

    def _potential(self, position: Floats, time: float) -> Any:
        return self._evaluate(self.given.energy, position, time)


def field_of(given: Any, scale: Scale) -> Field | None:
    if given is None:
        return None
    first = given[0] if isinstance(given, list) and given else given
    if is_from_package(first, "galpy"):
        return _Galpy(given, scale)
    if is_from_package(given, "gala") and hasattr(given, "acceleration"):
        return _Gala(given, scale)
    if not callable(given):
        raise InputError(
            f"external must be a function, or a potential of galpy or gala, not {type(given).__name__}"
        )
    return _Function(given, scale)
