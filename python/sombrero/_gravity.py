"""Gravity for arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._keys import Changes
from ._native import core, forwarding_messages
from ._unit_libraries import library_of
from ._units import Scale, has_units
from ._values import Floats, per_particle, real_array, require_rows

_GRAVITY_KEYS = (
    "device",
    "power",
    "periodic",
    "theta",
    "tolerance",
    "close_pairs",
    "grid",
    "refinement",
    "classic",
)


def gravity(
    position: ArrayLike,
    mass: ArrayLike,
    softening: float = 0,
    G: float | None = None,
    method: str = "tree",
    at: ArrayLike | None = None,
    **keys: Any,
) -> tuple[Floats, Floats]:
    """Returns the acceleration and the potential from the particles' self-gravity, as float64.

    Args:
        position: Shape (N, 3), or (N, 2) in two dimensions. float32 and float64 arrays are not copied.
        mass: One value per particle, or a single value for all.
        softening: The Plummer softening length: the potential is -G m / sqrt(r^2 + softening^2).
        G: 1 by default. If the inputs have units, the default is the physical constant, and the results are
            quantities of the same unit library.
        method: "tree", "direct", "blur", "auto", "blur-classic" or "central".
        at: The points to evaluate at, of shape (..., 3), or (..., 2) in two dimensions. By default these
            are the particles, with no self-interaction.
        keys: The scene keys device, power, periodic, theta, tolerance, close_pairs, grid, refinement and
            classic.*.
    """
    arrays = {"position": position, "mass": mass} | ({} if at is None else {"at": at})
    is_physical = has_units(**arrays)
    scale = Scale("galactic" if is_physical else "n-body")
    positions = real_array(scale.plain(position, "length", "position"), "position")
    require_rows(positions, "position")
    count, axes = positions.shape
    masses = per_particle(real_array(scale.plain(mass, "mass", "mass"), "mass"), "mass", count)
    points = None if at is None else real_array(scale.plain(at, "length", "at"), "at")
    if points is not None and points.shape[-1:] != (axes,):
        raise InputError(f"at must have {axes} coordinates for each point, not the shape {points.shape}")
    if softening is None or isinstance(softening, str) or np.ndim(softening) != 0:
        raise InputError("softening must be one number, for all the particles")

    changes = Changes.of(keys)
    scene = core.Scene()
    changes.values |= {
        "units": scale.system,
        "dimensions": axes,
        "softening": softening,
        "G": G,
        "method": method,
    }
    changes.apply(scene)
    for name in (*changes.lists, *Changes.of(keys).values):
        if name.partition(".")[0] not in _GRAVITY_KEYS:
            raise InputError(f"{name} means nothing to gravity(), which takes {', '.join(_GRAVITY_KEYS)}")

    shape = (count,) if points is None else points.shape[:-1]
    targets = None if points is None else points.reshape(-1, axes)
    with forwarding_messages():
        acceleration, potential = core.gravity(scene, positions, masses[:, None], targets)
    acceleration, potential = acceleration.reshape(*shape, axes), potential.reshape(shape)
    if library := library_of(position):
        return scale.with_unit(acceleration, "acceleration", library), scale.with_unit(
            potential, "potential", library
        )
    return acceleration, potential
