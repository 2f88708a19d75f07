"""An N-body galaxy simulator.

>>> simulation = sombrero.Simulation("antennae", particles=20_000)
>>> simulation.run(until=100)
>>> acceleration, potential = sombrero.gravity(simulation.position, simulation.mass, softening=0.1)
"""

from ._cosmic import Halos, MassFunction, PowerSpectrum
from ._errors import Diverged, Failure, InputError, SombreroWarning
from ._gravity import gravity
from ._hosts import Hosts
from ._keys import Key, keys, presets
from ._measuring import Binaries, Cluster, Diagnostics, OrbitalElements, Profile, Structure
from ._native import core as _core
from ._native import select_gpu, set_threads, threads
from ._observing import MockImage
from ._orbits import Orbits
from ._parts import Body, Bulge, Disc, Galaxy, GasDisc, Halo, Potential
from ._pictures import Maps
from ._simulation import Simulation, compare
from ._sky import from_sky, to_sky

__version__: str = _core.VERSION

__all__ = [
    "Binaries",
    "Body",
    "Bulge",
    "Cluster",
    "Diagnostics",
    "Disc",
    "Diverged",
    "Failure",
    "Galaxy",
    "GasDisc",
    "Halo",
    "Halos",
    "Hosts",
    "InputError",
    "Key",
    "Maps",
    "MassFunction",
    "MockImage",
    "OrbitalElements",
    "Orbits",
    "Potential",
    "PowerSpectrum",
    "Profile",
    "Simulation",
    "SombreroWarning",
    "Structure",
    "compare",
    "from_sky",
    "gravity",
    "keys",
    "presets",
    "select_gpu",
    "set_threads",
    "threads",
    "to_sky",
]
