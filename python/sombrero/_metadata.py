"""The settings that are exported with the particles to pandas and pynbody, such as the units and G."""

from collections.abc import Mapping
from typing import Any

from . import _columns
from ._errors import InputError
from ._native import core
from ._state import State

_KEYS = (
    *("units", "G", "softening", "own_softenings", "dimensions", "periodic", "power"),
    *("field", "drag", "friction", "coulomb_logarithm"),
)
# Physics that a table cannot store.
_NOT_EXPORTED = ("the rigid halo", "the external field")


def settings_of(state: State) -> dict[str, Any]:
    settings = state.settings
    metadata = {name: settings[name] for name in _KEYS}
    softenings = {str(name): settings[f"softenings.{name}"] for name in _columns.COMPONENTS}
    metadata["softenings"] = {name: own for name, own in softenings.items() if own is not None}
    metadata["gas"] = {name[4:]: value for name, value in settings.items() if name.startswith("gas.")}
    metadata["potential"] = {
        name[10:]: value for name, value in settings.items() if name.startswith("potential.")
    }
    hosts = core.measure(state._run, "hosts", {}) if metadata["potential"] else {"inertia": ()}
    for row, inertia in enumerate(hosts["inertia"]):
        if inertia > 0 and (number := hosts["potential"][row]) > 0:
            # A host that recoils has left the path that its keys give, so they start it again from here.
            present = {name: hosts[name][row].tolist() for name in ("position", "velocity")}
            present |= {"epoch": None, "recentre": settings[f"potential.{number}.kind"] == "multipole"}
            metadata["potential"] |= {f"{number}.{name}": value for name, value in present.items()}
    if lacks := [name for name in state._run.other_physics if name in _NOT_EXPORTED]:
        metadata["lacks"] = lacks
    if state._run.redshift is not None:
        background = ("omega_matter", "omega_lambda", "hubble", "hubble_rate")
        metadata["cosmology"] = {name: settings[f"cosmology.{name}"] for name in background}
        metadata["cosmology"]["redshift"] = state._run.redshift
    return metadata


def _gives_potential(given: Mapping[str, Any]) -> bool:
    return any(name.startswith("potential") for name in given)


def require_host(metadata: Mapping[str, Any], given: Mapping[str, Any], external: Any) -> None:
    """Refuses particles exported without their host's field, unless the user gives or waives a field."""
    if "lacks" in metadata and external is None and not _gives_potential(given):
        raise InputError(
            f"these particles come without {' and '.join(metadata['lacks'])}, which copy() keeps. "
            "Give them a potential or external=, or external=False to go on without"
        )


def keys_from(metadata: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of settings_of(), as keywords of a Simulation. `given` holds the user's keywords."""
    keys = {name: metadata[name] for name in (*_KEYS, "time") if name in metadata}
    for section in ("softenings", "gas", "cosmology", *(() if _gives_potential(given) else ("potential",))):
        keys |= {f"{section}.{name}": value for name, value in metadata.get(section, {}).items()}
    return keys


def overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Merges the keys with the user's last, because setting one key may change another."""
    replaced = {*given, *(("own_softenings",) if "softening" in given else ())}
    return {name: value for name, value in defaults.items() if name not in replaced} | dict(given)
