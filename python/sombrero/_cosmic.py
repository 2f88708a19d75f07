"""Power spectra and halos: comoving if space expands, in the scene's units, with no factor of h."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from ._measurement_table import MeasurementTable, typed
from ._values import Floats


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
    centre: Floats
    """The densest point, about which the next three are measured."""
    m200: Floats
    """Within the sphere whose mean density is 200 times `critical_density`."""
    r200: Floats
    concentration: Floats
    critical_density: float
    halo_of: NDArray[np.int32]
    """For each particle, its halo's row, or -1."""
    mass_function: MassFunction
    """Empty in open space."""

    def __len__(self) -> int:
        return len(self.mass)


class Surveying(MeasurementTable):
    @property
    def redshift(self) -> float | None:
        """None unless space expands. `time` is then the universe's age."""
        with self._lock:
            return self._run.redshift

    def power_spectrum(self, mesh: int | None = None) -> PowerSpectrum:
        """On a mesh of that many nodes a side: by default about two for each particle, up to 256."""
        return typed(PowerSpectrum, self._measure("power_spectrum", mesh=mesh))

    def halos(
        self, linking_length: float = 0.2, least_particles: int = 20, critical_density: float | None = None
    ) -> Halos:
        """By friends-of-friends, with a linking length in mean spacings. Stars and gas join their halo."""
        fields = self._measure(
            "halos",
            linking_length=linking_length,
            least_particles=least_particles,
            critical_density=critical_density,
        )
        fields["halo_of"] = fields["halo_of"].astype(np.int32)
        fields["mass_function"] = typed(MassFunction, fields["mass_function"])
        return typed(Halos, fields)
