"""Whole orbits in a simulation's hosts, and those hosts for galpy and gala."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._host_export import HostField, to_gala, to_galpy
from ._measurement_table import MeasurementTable
from ._native import core
from ._values import Floats, real_array, require_finite


@dataclasses.dataclass(frozen=True)
class Orbits:
    """N orbits at T times. All but `position` and `velocity` are relative to the first potential's centre."""

    time: Floats
    position: Floats
    """Of shape (N, T, 3)."""
    velocity: Floats
    energy: Floats
    """Per unit mass, of shape (N, T)."""
    pericentre: Floats
    """The least distance on the whole path from the simulation's time, between the given times too."""
    apocentre: Floats
    eccentricity: Floats
    """(apocentre - pericentre) / (apocentre + pericentre)."""
    z_max: Floats
    """The greatest distance from the first potential's own x-y plane."""
    host_position: Floats
    """The first potential's centre, of shape (T, 3)."""
    host_velocity: Floats

    @property
    def angular_momentum(self) -> Floats:
        """Per unit mass, of shape (N, T, 3)."""
        return np.cross(self.position - self.host_position, self.velocity - self.host_velocity)


class Orbiting(MeasurementTable):
    def integrate_orbits(self, times: ArrayLike, rows: Any = None) -> Orbits:
        """The orbits that the particles would follow in the hosts alone. The simulation does not change.

        Args:
            times: When the orbits are wanted. They may lie before the simulation's time, after it, or both.
            rows: Which particles to follow, as a mask, indices or a slice; by default all.
        """
        wanted = np.atleast_1d(real_array(self._scale.plain(times, "time", "times"), "times"))
        if wanted.ndim != 1 or len(wanted) == 0:
            raise InputError(f"times must be a list of one or more numbers, not of shape {wanted.shape}")
        require_finite(wanted, "times")
        wanted = np.array(wanted, np.float64)
        with self._locked_run() as run:
            try:
                chosen = np.arange(run.size, dtype=np.uint64)[slice(None) if rows is None else rows]
            except (IndexError, TypeError, ValueError) as error:
                raise InputError(f"rows must select some of the {run.size} particles: {error}") from None
            return Orbits(wanted, **core.orbit_arrays(run, np.ravel(chosen), wanted))

    def _host_fields(self) -> list[HostField]:
        with self._locked_run() as run:
            return [HostField(**values) for values in core.host_parameters(run)]

    def to_galpy(self) -> Any:
        """The scene's potentials as one of galpy, with ro = 8 kpc and vo = 220 km/s if it has units."""
        return to_galpy(self._host_fields(), self._scale)

    def to_gala(self) -> Any:
        """The scene's potentials as one of gala, in gala's galactic units if it has units."""
        return to_gala(self._host_fields(), self._scale)
