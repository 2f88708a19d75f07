"""The positions and velocities of a simulation's hosts."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from ._measurement_table import MeasurementTable, typed
from ._values import Floats


@dataclasses.dataclass(frozen=True)
class Hosts:
    """A row for each of the scene's potentials, in order, and then for each rigid halo."""

    potential: NDArray[np.int64]
    """Its number in the scene's keys, from 1; or 0 for a rigid halo."""
    galaxy: NDArray[np.int64]
    """A rigid halo's number in the column `galaxy`; or -1 for a potential."""
    position: Floats
    velocity: Floats
    inertia: Floats
    """The mass of the body that it recoils with, or 0 if it does not recoil."""

    def __len__(self) -> int:
        return len(self.inertia)


class Hosting(MeasurementTable):
    def hosts(self) -> Hosts:
        """Where the potentials and the rigid halos are now."""
        return typed(Hosts, self._measure("hosts"))
