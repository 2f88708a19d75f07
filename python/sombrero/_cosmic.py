"""Measurements of a periodic box: comoving, in the scene's units, with no factor of h."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from ._native import core
from ._state import State
from ._values import Floats, real_number, whole_number


@dataclasses.dataclass(frozen=True)
class PowerSpectrum:
    """Of the density's contrast, in bands of wavenumber."""

    wavenumber: Floats
    power: Floats
    """With the shot noise still in it."""
    linear: Floats
    """By linear theory; NaN unless the scene has a spectrum."""
    waves: NDArray[np.int64]
    shot_noise: float
    nyquist: float
    """The wavenumber of the particles' mean spacing."""


@dataclasses.dataclass(frozen=True)
class MassFunction:
    """In bins of a quarter of a decade."""

    mass: Floats
    halos: NDArray[np.int64]
    density: Floats
    """dn / d ln M."""
    expected: Floats
    """By Watson et al. (2013), for a linking length of 0.2; NaN unless the scene has a spectrum."""


@dataclasses.dataclass(frozen=True)
class Halos:
    """A row for each, the heaviest first."""

    mass: Floats
    """With the stars and the gas."""
    particles: NDArray[np.int64]
    """Those of dark matter."""
    position: Floats
    velocity: Floats
    radius: Floats
    """The root-mean-square distance from the centre of mass."""
    dispersion: Floats
    halo_of: NDArray[np.int32]
    """For each particle, its halo's row, or -1."""
    mass_function: MassFunction

    def __len__(self) -> int:
        return len(self.mass)


class Surveying(State):
    @property
    def redshift(self) -> float | None:
        """None unless space expands. `time` is then the universe's age."""
        with self._lock:
            return self._run.redshift

    def power_spectrum(self, mesh: int | None = None) -> PowerSpectrum:
        """On a mesh of that many nodes a side: by default about two for each particle, up to 256."""
        nodes = 0 if mesh is None else whole_number(mesh, "mesh", 4, 2048)
        with self._working() as run:
            return PowerSpectrum(**core.power_spectrum(run, nodes))

    def halos(self, linking_length: float = 0.2, least_particles: int = 20) -> Halos:
        """By friends-of-friends, with a linking length in mean spacings. Stars and gas join their halo."""
        length = real_number(linking_length, "linking_length")
        least = whole_number(least_particles, "least_particles", 2, 2 * 10**9)
        with self._working() as run:
            halos, counts = core.halos(run, length, least)
        return Halos(**halos, mass_function=MassFunction(**counts))
