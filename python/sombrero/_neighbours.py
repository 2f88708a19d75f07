"""Particles to and from pandas and pynbody."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _columns
from ._errors import InputError
from ._native import warn
from ._state import State
from ._units import Scale

_AXES = {"position": ["x", "y", "z"], "velocity": ["vx", "vy", "vz"]}
_CARRIED = ("units", "G", "softening", "dimensions", "periodic", "power")
"""What gives the numbers their meaning, and so travels with them."""
_PYNBODY_NAMES = {
    "position": "pos",
    "velocity": "vel",
    "id": "iord",
    "metallicity": "metals",
    "birth_time": "tform",
}
_FAMILIES = {"dm": "halo", "gas": "gas", "star": "star", "bh": "black-hole"}


def _carried(state: State) -> dict[str, Any]:
    settings = state.settings
    carried = {name: settings[name] for name in _CARRIED}
    softenings = {str(name): settings[f"softenings.{name}"] for name in _columns.COMPONENTS}
    carried["softenings"] = {name: own for name, own in softenings.items() if own is not None}
    if state._run.other_physics:
        carried["lacks"] = state._run.other_physics
    if state._run.redshift is not None:
        background = ("omega_matter", "omega_lambda", "hubble", "hubble_rate")
        carried["cosmology"] = {name: settings[f"cosmology.{name}"] for name in background}
        carried["cosmology"]["redshift"] = state._run.redshift
    return carried


def _taken_up(carried: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that travelled with the particles."""
    if "lacks" in carried:
        warn(f"these particles come without {' and '.join(carried['lacks'])}; copy() keeps all")
    return {name: carried[name] for name in (*_CARRIED, "time", "softenings", "cosmology") if name in carried}


def to_pandas(state: State) -> Any:
    import pandas as pd

    table: dict[str, Any] = {}
    for name in sorted(state.columns, key=lambda name: name not in ("id", "component")):
        values = np.array(getattr(state, name))
        table |= dict(zip(_AXES[name], values.T, strict=True)) if name in _AXES else {name: values}
    table["component"] = pd.Categorical(table["component"])
    frame = pd.DataFrame(table)
    frame.attrs.update(_carried(state), time=state.time)
    return frame


def from_pandas(frame: Any) -> dict[str, Any]:
    """The arguments of from_arrays()."""
    axes = 3 if "z" in frame else 2
    wanted = ["mass", *_AXES["position"][:axes]]
    if any(name in frame for name in _AXES["velocity"]):
        wanted += _AXES["velocity"][: 3 if "vz" in frame else axes]
    else:
        warn("the table has no vx, vy and vz, so the particles start at rest")
    for name in wanted:
        if name not in frame:
            raise InputError(f"the table has no column '{name}'; it has {', '.join(map(str, frame.columns))}")

    def numbers(names: Any) -> Any:
        try:
            return frame[names].to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"the table's {names} must be numbers: {error}") from None

    arguments = _taken_up(frame.attrs)
    arguments |= {name: numbers(name) for name in ("mass", *_columns.OPTIONAL) if name in frame}
    arguments |= {name: frame[name].to_numpy() for name in ("id", "component", "galaxy") if name in frame}
    speeds = wanted[1 + axes :]
    return arguments | {
        "position": numbers(wanted[1 : 1 + axes]),
        "velocity": numbers(speeds) if speeds else 0,
    }


def _pynbody_unit(scale: Scale, quantity: str, expands: bool) -> Any:
    import pynbody

    base = {"length": "kpc", "mass": "Msol", "speed": "km s^-1", "time": "Myr", "potential": "km^2 s^-2"}[
        quantity
    ]
    # The two libraries' suns differ in the fourth digit, so masses go by way of the sun and not the gram.
    size = scale.unit(quantity).to(Scale("galactic").unit(quantity))
    unit = pynbody.units.Unit(base) if size == 1 else size * pynbody.units.Unit(base)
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
    softenings = [settings[f"softenings.{name}"] for name in _columns.COMPONENTS]
    codes = _columns.for_core({"component": component})["component"]
    columns = {name: np.array(getattr(state, name)) for name in state.columns} | {
        "component": codes.astype(np.int32),
        "eps": np.array([settings["softening"] if own is None else own for own in softenings])[codes],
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

    def unit_of(quantity: str) -> Any:
        return _pynbody_unit(scale, quantity, redshift is not None)

    for name, values in columns.items():
        theirs = _PYNBODY_NAMES.get(name, name)
        snapshot[theirs] = values[order]
        quantity = "length" if name == "eps" else _columns.QUANTITIES.get(name)
        if quantity and scale.is_physical:
            snapshot[theirs].units = unit_of(quantity)

    def with_unit(value: float, quantity: str) -> Any:
        return value * unit_of(quantity) if scale.is_physical else value

    snapshot.properties["time"] = with_unit(state.time, "time")
    if settings["periodic"]:
        snapshot.properties["boxsize"] = with_unit(settings["periodic"], "length")
    snapshot.properties["sombrero"] = _carried(state)
    return snapshot


def from_pynbody(snapshot: Any) -> dict[str, Any]:
    """The arguments of from_arrays()."""
    import pynbody

    def has_unit(value: Any) -> bool:
        unit = getattr(value, "units", value)
        return isinstance(unit, pynbody.units.UnitBase) and not isinstance(unit, pynbody.units.NoUnit)

    arguments = _taken_up(snapshot.properties.get("sombrero", {}))
    known = {name: has_unit(snapshot[name]) for name in ("pos", "vel", "mass")}
    is_physical = all(known.values())
    if any(known.values()) and not is_physical:
        lacking = ", ".join(name for name in known if not known[name])
        raise InputError(f"the snapshot's {lacking} has no units, and others have; set them all")
    if is_physical and arguments.get("units", "n-body") == "n-body":
        arguments = {"units": "galactic"}
    scale = Scale(arguments.get("units", "n-body"))
    context = snapshot.conversion_context()

    def plain(value: Any, quantity: str | None) -> Any:
        if quantity and is_physical and has_unit(value):
            return value.in_units(_pynbody_unit(scale, quantity, "cosmology" in arguments), **context)
        return value

    available = {*snapshot.keys(), *snapshot.loadable_keys()}
    for name in _columns.NAMES:
        theirs = _PYNBODY_NAMES.get(name, name)
        if theirs in available or theirs in known:
            arguments[name] = np.asarray(plain(snapshot[theirs], _columns.QUANTITIES.get(name)))
    if "component" in arguments:
        arguments["component"] = _columns.COMPONENTS[arguments["component"]]
    else:
        arguments["component"] = np.full(len(snapshot), "star", _columns.COMPONENTS.dtype)
        for family in snapshot.families():
            rows = np.isin(
                snapshot.get_index_list(snapshot.ancestor), snapshot[family].get_index_list(snapshot.ancestor)
            )
            arguments["component"][rows] = _FAMILIES.get(family.name, "star")
    if "galaxy" in arguments:
        order = np.argsort(arguments["galaxy"], kind="stable")
        arguments |= {name: arguments[name][order] for name in _columns.NAMES if name in arguments}
    time = snapshot.properties.get("time", 0)
    if is_physical or not has_unit(time):
        arguments["time"] = float(plain(time, "time"))
    if context.get("a", 1) != 1 and "cosmology" not in arguments:
        warn(
            f"the snapshot is at a = {context['a']:g}; it is made physical, and space will not expand. "
            "For that, open its file with cosmology_from_file=True"
        )
    return arguments
