"""Measurements of a simulation, in the scene's units."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _columns
from ._errors import InputError
from ._keys import Changes, find_key
from ._measurement_table import MeasurementTable, typed
from ._native import core
from ._values import Floats, as_3d, real_array

METHODS = ("direct", "tree", "blur")
_TIMING = np.dtype(
    [
        ("method", "U12"),
        ("device", "U3"),
        ("particles", np.int64),
        ("seconds", float),
        ("error_median", float),
        ("error_p99", float),
        ("speed_up", float),
        ("extrapolated", bool),
    ]
)
_QUANTITIES = (
    dict.fromkeys(_columns.OPTIONAL, "")
    | _columns.QUANTITIES
    | {
        "time": "time",
        "energy": "energy",
        "acceleration": "acceleration",
        "potential": "potential",
        "G": "G",
    }
)


@dataclasses.dataclass(frozen=True)
class Diagnostics:
    """Totals, summed in float64. Rigid halos count in the energies and momenta."""

    time: float
    kinetic_energy: float
    potential_energy: float
    thermal_energy: float
    gas_mass: float
    star_formation_rate: float
    energy: float
    conserved_energy: float
    """The energy less the work of friction, drag and changing hosts; or Layzer and Irvine's constant."""
    momentum: Floats
    angular_momentum: Floats
    """About the origin."""
    virial_ratio: float
    """1 in equilibrium."""
    lagrangian_radii: Floats
    """About the centre of mass, or a star cluster's density centre, holding 10%, 50% and 90% of the mass."""


@dataclasses.dataclass(frozen=True)
class Structure:
    """The shape of one galaxy, about its own centre and spin axis."""

    centre: Floats
    """Of the densest part, which tails and companions do not pull aside."""
    velocity: Floats
    bound_mass: float
    half_mass_radius: float
    """Of the disc, or else of everything."""
    disc_thickness: float
    """The median height above the plane."""
    bar_strength: float
    """The m = 2 amplitude: 0 when round, over 0.2 when barred."""
    pattern_speed: float
    galaxies: int
    """How many there are to measure."""


@dataclasses.dataclass(frozen=True)
class Cluster:
    """The core and the tidal limit of a star cluster or a satellite. A binary counts as one body."""

    density_centre: Floats
    core_radius: float
    core_density: float
    tidal_radius: float
    """The Jacobi radius; infinite without a host."""
    tidal_mass: float
    """Of the bound particles inside it."""
    galaxy: int


@dataclasses.dataclass(frozen=True)
class Binaries:
    """A row for each bound pair, the most tightly bound first. Either side may be a pair itself."""

    id_1: NDArray[np.int64]
    """Of the most massive star on the more massive side."""
    id_2: NDArray[np.int64]
    mass_1: Floats
    mass_2: Floats
    stars: NDArray[np.int64]
    """2 for a binary, and more for the outer orbit of a multiple."""
    semi_major_axis: Floats
    eccentricity: Floats
    inclination: Floats
    period: Floats
    binding_energy: Floats
    hardness: Floats
    """The binding energy in units of the attribute kT. NaN unless the bodies form a cluster."""
    position: Floats
    binaries: int
    hard_binaries: int
    multiples: int

    def __len__(self) -> int:
        return len(self.stars)


@dataclasses.dataclass(frozen=True)
class OrbitalElements:
    """A row for each body but the primary. Angles are in degrees, from the x-y plane and the x axis."""

    primary: int
    id: NDArray[np.int64]
    semi_major_axis: Floats
    """Negative for a hyperbola."""
    eccentricity: Floats
    inclination: Floats
    node: Floats
    argument_of_pericentre: Floats
    true_anomaly: Floats
    mean_anomaly: Floats
    pericentre: Floats
    apocentre: Floats
    period: Floats


@dataclasses.dataclass(frozen=True)
class Profile:
    """One component in shells from 1/1.2 to 1.2 times each radius. With under two, dispersions are 0."""

    density: Floats
    dispersion: Floats
    """Along one axis, about the mean rotation and expansion."""
    radial_dispersion: Floats


class Measuring(MeasurementTable):
    def _warn_of_energy(self) -> None:
        if self._field:
            self._field.warn_if_without_potential()

    @property
    def energy(self) -> float:
        """The total, with the external fields."""
        with self._locked_run() as run:
            energy = core.energy(run)
        self._warn_of_energy()
        return energy

    def diagnostics(self) -> Diagnostics:
        """The energies, the momenta and the size."""
        fields = self._measure("diagnostics")
        self._warn_of_energy()
        return typed(Diagnostics, fields | {"energy": fields["total_energy"]})

    def _present_forces(self) -> Floats:
        with self._locked_run() as run:
            if self._forces is None:
                self._forces = core.forces(run)
                self._forces.flags.writeable = False
            return self._forces

    @property
    def acceleration(self) -> Floats:
        """Each particle's, with the external fields, as a speed squared over a length. Read-only."""
        return self._present_forces()[:, :3]

    @property
    def potential(self) -> Floats:
        """At each particle, of the other particles, the rigid halos and the external fields. Read-only."""
        potential = self._present_forces()[:, 3]
        self._warn_of_energy()
        return potential

    def gravity_at(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """`acceleration` and `potential` at massless points, of shape (M, 3)."""
        positions = np.atleast_2d(real_array(self._scale.plain(points, "length", "points"), "points"))
        with self._locked_run() as run:
            forces = core.forces_at(run, as_3d(positions, "points"))
        return forces[:, :3], forces[:, 3]

    def quantity(self, name: str) -> Any:
        """A column, a scene key, "time", "energy", "acceleration" or "potential", as an astropy quantity."""
        key = find_key(name)[1]
        quantity = _QUANTITIES.get(name, key and key.quantity)
        if name == "density":
            quantity = "density" if self.dimensions == 3 else "surface density"
        value = getattr(self, name, None) if quantity is not None else None
        if value is None or isinstance(value, str):
            raise InputError(f"{name} is no number of this simulation")
        return np.array(value) << self._scale.unit(quantity or "")

    def structure(self, galaxy: int = 0) -> Structure:
        """Of the particles with this number in the column `galaxy`.

        If they come from a file or arrays without such numbers, and form several separate systems, those are
        numbered by falling mass. So they are in rotation_curve(), profiles() and cluster().
        """
        return typed(Structure, self._measure("structure", galaxy=galaxy))

    def rotation_curve(self, radii: ArrayLike, galaxy: int = 0) -> dict[str, Floats]:
        """The circular speed from each component's gravity alone, and the "total"; negative if outward.

        Rigid halos and analytic potentials at the galaxy's centre count as "halo".
        """
        fields = self._measure("rotation_curve", radii=radii, galaxy=galaxy)
        curves = {name: part["rotation"] for name, part in fields.items() if isinstance(part, dict)}
        return curves | {"total": fields["rotation"]}

    def profiles(self, radii: ArrayLike, galaxy: int = 0) -> dict[str, Profile]:
        """The density and dispersions of each component."""
        fields = self._measure("profiles", radii=radii, galaxy=galaxy)
        return {name: typed(Profile, part) for name, part in fields.items() if isinstance(part, dict)}

    def cluster(self, galaxy: int | None = None) -> Cluster:
        """The core, the tidal radius and the bound mass inside it; by default of the least massive galaxy."""
        return typed(Cluster, self._measure("cluster", galaxy=galaxy))

    def binaries(self) -> Binaries:
        """The real bodies that are bound mutual nearest neighbours, and the multiples that they form."""
        fields = self._measure("binaries")
        counts = {name: int(fields[name]) for name in ("binaries", "hard_binaries", "multiples")}
        return typed(Binaries, fields | counts)

    def orbital_elements(self, primary: int | None = None) -> OrbitalElements:
        """Osculating Kepler elements about the body with that id; by default about the most massive."""
        return typed(OrbitalElements, self._measure("orbital_elements", primary=primary))

    def local_density(self) -> Floats:
        """At each particle, the mass per volume, or per area in 2D, of about 32 neighbours."""
        with self._locked_run() as run:
            return core.densities(run)

    def force_errors(self, method: str | None = None, **keys: Any) -> Floats:
        """Each particle's relative acceleration error, under this method or the simulation's own.

        It is against the direct sum, or for many particles against the tree at a small opening angle. `keys`
        are the method's settings, such as theta.
        """
        with self._locked_run() as run:
            scene = run.scene
            Changes.of(keys | ({"method": method} if method else {})).apply(scene, self._scale.stated)
            return core.force_errors(run, scene)

    def compare(self, methods: Sequence[str] = METHODS) -> NDArray[np.void]:
        """Times one force evaluation by each method, as `sombrero bench` does.

        Returns a structured array with a row for each: method, device, particles, seconds, error_median,
        error_p99, speed_up (over direct), and extrapolated (whether direct was timed on fewer particles).
        """
        names = [methods] if isinstance(methods, str) else [str(method) for method in methods]
        with self._locked_run() as run:
            return np.array(core.compare(run, names), _TIMING)
