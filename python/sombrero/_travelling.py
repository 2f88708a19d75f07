"""The settings that give a simulation's numbers their meaning, and so travel with them to other libraries."""

from collections.abc import Mapping
from typing import Any

from . import _columns
from ._errors import InputError
from ._state import State

_KEYS = (
    *("units", "G", "softening", "own_softenings", "dimensions", "periodic", "power"),
    *("field", "drag", "friction", "coulomb_logarithm"),
)
# No table can hold these.
_LOST = ("the rigid halo", "the external field")


def settings_of(state: State) -> dict[str, Any]:
    settings = state.settings
    carried = {name: settings[name] for name in _KEYS}
    softenings = {str(name): settings[f"softenings.{name}"] for name in _columns.COMPONENTS}
    carried["softenings"] = {name: own for name, own in softenings.items() if own is not None}
    carried["gas"] = {name[4:]: value for name, value in settings.items() if name.startswith("gas.")}
    carried["potential"] = {
        name[10:]: value for name, value in settings.items() if name.startswith("potential.")
    }
    if lacks := [name for name in state._run.other_physics if name in _LOST]:
        carried["lacks"] = lacks
    if state._run.redshift is not None:
        background = ("omega_matter", "omega_lambda", "hubble", "hubble_rate")
        carried["cosmology"] = {name: settings[f"cosmology.{name}"] for name in background}
        carried["cosmology"]["redshift"] = state._run.redshift
    return carried


def _gives_potential(given: Mapping[str, Any]) -> bool:
    return any(name.startswith("potential") for name in given)


def require_host(carried: Mapping[str, Any], given: Mapping[str, Any], external: Any) -> None:
    """Refuses particles that have lost the field which held them, unless the user's keys settle that."""
    if "lacks" in carried and external is None and not _gives_potential(given):
        raise InputError(
            f"these particles come without {' and '.join(carried['lacks'])}, which copy() keeps. "
            "Give them a potential or external=, or external=False to go on without"
        )


def keys_from(carried: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of settings_of(), as keywords of a Simulation. `given` are the user's."""
    keys = {name: carried[name] for name in (*_KEYS, "time") if name in carried}
    for section in ("softenings", "gas", "cosmology", *(() if _gives_potential(given) else ("potential",))):
        keys |= {f"{section}.{name}": value for name, value in carried.get(section, {}).items()}
    return keys


def overridden(own: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The user's keys come last, since setting one may change another."""
    replaced = {*given, *(("own_softenings",) if "softening" in given else ())}
    return {name: value for name, value in own.items() if name not in replaced} | dict(given)
