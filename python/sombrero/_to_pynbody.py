"""Converts a simulation to a pynbody snapshot."""

from typing import Any

import numpy as np

from . import _columns, _metadata
from ._state import State
from ._unit_libraries import PYNBODY
from ._units import Scale
from ._values import Floats

ARRAY_NAMES = {
    "position": "pos",
    "velocity": "vel",
    "id": "iord",
    "metallicity": "metals",
    "birth_time": "tform",
}
"""pynbody's names for the columns, where they differ from Sombrero's."""


def _softenings(state: State, codes: Any) -> Floats:
    """Each particle's softening: its component's if set, else its own `eps`, else the scene's."""
    settings = state.settings
    lengths = np.array([settings[f"softenings.{name}"] for name in _columns.COMPONENTS], float)[codes]
    if "eps" in state.columns and settings["own_softenings"]:
        lengths = np.where(np.isnan(lengths), np.array(state.eps), lengths)
    return np.asarray(np.where(np.isnan(lengths), settings["softening"], lengths), float)


def _unit(scale: Scale, quantity: str, expands: bool) -> Any:
    import pynbody

    factor, powers = scale.measure(quantity)
    unit = PYNBODY.unit(powers) if factor == 1 else factor * PYNBODY.unit(powers)
    return unit * pynbody.units.a if expands and quantity == "length" else unit


def to_pynbody(state: State) -> Any:
    import pynbody

    scale, component = state._scale, np.array(state.component)
    is_other = {"dm": component == "halo", "gas": component == "gas"}
    members = is_other | {"star": ~(is_other["dm"] | is_other["gas"])}
    counts = {family: int(mask.sum()) for family, mask in members.items() if mask.any()}
    snapshot = pynbody.new(**counts, order=",".join(counts))
    order = np.concatenate([np.flatnonzero(mask) for mask in members.values()])
    settings = state.settings
    codes = _columns.for_core({"component": component})["component"]
    columns: dict[str, Any] = {name: np.array(getattr(state, name)) for name in state.columns} | {
        "component": codes.astype(np.int32),
        "eps": _softenings(state, codes),
    }
    redshift = state._run.redshift
    if redshift is not None:
        matter, flat = settings["cosmology.omega_matter"], settings["cosmology.omega_lambda"] is None
        snapshot.properties.update(
            a=1 / (1 + redshift),
            h=settings["cosmology.hubble"] or 1,
            omegaM0=matter,
            omegaL0=1 - matter if flat else settings["cosmology.omega_lambda"],
        )

    for name, values in columns.items():
        pynbody_name = ARRAY_NAMES.get(name, name)
        snapshot[pynbody_name] = values[order]
        if name in _columns.QUANTITIES and scale.is_physical:
            snapshot[pynbody_name].units = _unit(scale, _columns.QUANTITIES[name], redshift is not None)

    def with_unit(value: float, quantity: str) -> Any:
        return value * _unit(scale, quantity, redshift is not None) if scale.is_physical else value

    snapshot.properties["time"] = with_unit(state.time, "time")
    if settings["periodic"]:
        snapshot.properties["boxsize"] = with_unit(settings["periodic"], "length")
    snapshot.properties["sombrero"] = _metadata.settings_of(state) | {"has_eps": "eps" in state.columns}
    return snapshot
