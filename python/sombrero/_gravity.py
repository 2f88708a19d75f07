"""Gravity for arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._keys import Changes
from ._native import core, telling
from ._unit_libraries import library_of
from ._units import Scale, has_units
from ._values import Floats, one_each, real_array, require_rows

_OF_GRAVITY = (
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
    """Returns the acceleration and the potential of the particles' own gravity, as float64.

    Args:
        position: Of shape (N, 3), or (N, 2) for a plane. float32 and float64 are read in place.
        mass: One for each particle, or one for all.
        softening: Plummer's: the potential is -G m / sqrt(r^2 + softening^2).
        G: 1 unless given. With quantities it is Newton's, and the results are quantities of the same library.
        method: "tree", "direct", "blur", "auto", "blur-classic" or "central".
        at: Points of shape (..., 3), or (..., 2) in a plane. By default the particles, each without itself.
        keys: The scene keys device, power, periodic, theta, tolerance, close_pairs, grid, refinement and
            classic.*.
    """
    arrays = {"position": position, "mass": mass} | ({} if at is None else {"at": at})
    is_physical = has_units(**arrays)
    scale = Scale("galactic" if is_physical else "n-body")
    places = real_array(scale.plain(position, "length", "position"), "position")
    require_rows(places, "position")
    count, axes = places.shape
    masses = one_each(real_array(scale.plain(mass, "mass", "mass"), "mass"), "mass", count)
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
        if name.partition(".")[0] not in _OF_GRAVITY:
            raise InputError(f"{name} means nothing to gravity(), which takes {', '.join(_OF_GRAVITY)}")

    shape = (count,) if points is None else points.shape[:-1]
    targets = None if points is None else points.reshape(-1, axes)
    with telling():
        acceleration, potential = core.gravity(scene, places, masses[:, None], targets)
    acceleration, potential = acceleration.reshape(*shape, axes), potential.reshape(shape)
    if library := library_of(position):
        return scale.with_unit(acceleration, "acceleration", library), scale.with_unit(
            potential, "potential", library
        )
    return acceleration, potential
