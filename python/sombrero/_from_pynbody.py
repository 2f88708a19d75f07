"""Converts a pynbody snapshot to the arguments of from_arrays()."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns, _metadata
from ._errors import InputError
from ._keys import Changes
from ._to_pynbody import ARRAY_NAMES
from ._unit_libraries import PYNBODY
from ._units import Scale
from ._values import Floats

_COMPONENTS = {"dm": "halo", "neutrino": "halo", "gas": "gas", "bh": "black-hole"}
"""The component for the first word of a family's name. All other families are stars."""
_GAS_CONSTANT = 8.2544e-3
"""The Boltzmann constant divided by the proton mass, in (km/s)^2 per kelvin."""
_SPLINE_OVER_PLUMMER = 1.4
"""TIPSY's softening (half the cubic spline's radius) over the Plummer length of equal central potential."""


def _stored(snapshot: Any) -> set[str]:
    """The names of the arrays that are loaded or loadable, without those that pynbody derives."""
    loaded = snapshot.keys()
    return {name for name in loaded if not snapshot.is_derived_array(name)} | {*snapshot.loadable_keys()}


class _Reader:
    def __init__(self, snapshot: Any, keys: Mapping[str, Any]) -> None:
        self.snapshot, self.properties = snapshot, snapshot.properties
        self.context = snapshot.conversion_context()
        self.run_parameters = getattr(snapshot.ancestor, "_paramfile", {})
        self.is_tipsy = type(snapshot.ancestor).__name__ in ("TipsySnap", "NchiladaSnap")
        self.metadata = self.properties.get("sombrero", {})

        known = {name: PYNBODY.owns(snapshot[name]) for name in ("pos", "vel", "mass")}
        self.is_physical = all(known.values())
        if any(known.values()) and not self.is_physical:
            missing = ", ".join(name for name in known if not known[name])
            raise InputError(f"the snapshot's {missing} has no units, and others have; set them all")
        self.keys = _metadata.keys_from(self.metadata, keys)
        if self.is_physical and self.keys.get("units", "n-body") == "n-body":
            self.keys, self.metadata = {"units": "galactic"}, {}
        self.scale = Scale(keys.get("units", self.keys["units"]) if self.is_physical else "n-body")

        self.is_cosmological = self._is_cosmological()
        requested = Changes.of(
            {name: keys[name] for name in keys if name not in _columns.NAMES and name != "time"}
        ).values
        may_expand = requested.get("cosmology.from_file") is not False and requested.get("periodic") != 0
        self.expands = self.is_cosmological and may_expand and self._is_whole_box()

    def _is_cosmological(self) -> bool:
        if self.metadata:
            return "cosmology" in self.metadata
        if not (self.is_physical and "a" in self.context and self.properties.get("omegaM0", 0) > 0):
            return False
        # After physical_units(), only the scale factor shows that the snapshot is cosmological.
        return self.context["a"] != 1 or PYNBODY.has_scale_factor(
            self.snapshot["pos"], {"kpc": 1}, self.context
        )

    def _is_whole_box(self) -> bool:
        """False for a halo or a region cut from the box. The dark matter alone counts as the whole box."""
        snapshot, whole = self.snapshot, self.snapshot.ancestor
        is_most = len(snapshot) == len(whole) or 2 * np.sum(snapshot["mass"], dtype=float) > np.sum(
            whole["mass"], dtype=float
        )
        return bool(is_most) and self.properties.get("boxsize", 0) != 0

    def plain(self, value: Any, quantity: str, name: str) -> Any:
        """Converts to the scene's units. Lengths are comoving in an expanding box; all else is physical."""
        if not (quantity and self.is_physical and PYNBODY.owns(value)):
            is_bare_unit = PYNBODY.owns(value) and not hasattr(value, "units")
            return np.asarray(0 if is_bare_unit else value)  # a time in Gyr means nothing with G = 1
        try:
            factor, powers = self.scale.measure(quantity)
            factor *= self.context["a"] if self.expands and quantity == "length" else 1
            return np.asarray(PYNBODY.in_context(value, powers, self.context), float) / factor
        except InputError as error:
            raise InputError(f"the snapshot's {name}: {error}") from None

    def column(self, family: Any, name: str) -> Any:
        pynbody_name, quantity = ARRAY_NAMES.get(name, name), _columns.QUANTITIES.get(name, "")
        values = family[pynbody_name]
        if (
            quantity
            and self.is_physical
            and not PYNBODY.owns(values)
            and pynbody_name in family.loadable_keys()
        ):
            values = np.asarray(values).view(type(family.ancestor["pos"]))
            values.units = family.infer_original_units(PYNBODY.unit(self.scale.measure(quantity)[1]))
        if name == "u" and self.is_cosmological and PYNBODY.owns(values):
            # GADGET's internal energy is physical, but pynbody may give it the velocity's factor of a.
            # SWIFT's is comoving, with a unit that decreases as a grows.
            speed2 = {"km": 2, "s": -2}
            now, today = (
                PYNBODY.in_context(values.units, speed2, self.context | {"a": a}) for a in (0.5, 1.0)
            )
            if now < today:
                return np.asarray(values, float) * today
        return self.plain(values, quantity, pynbody_name)

    def age_at(self, scale_factor: Any) -> Any:
        import pynbody

        gigayears = pynbody.analysis.cosmology.age(self.snapshot, z=1 / scale_factor - 1, unit="Gyr")
        return np.asarray(gigayears) * self.plain(pynbody.units.Gyr, "time", "age")

    def energy_from_temperature(self, gas: Any) -> Any:
        """Specific internal energy, using a TIPSY run's parameters or else pynbody's molecular weight."""
        parameters = self.run_parameters
        weight: Any = float(parameters.get("dMeanMolWeight", 1))
        if "dGasConst" in parameters and "dKpcUnit" not in parameters:
            constant, unit = float(parameters["dGasConst"]), gas.infer_original_units("km^2 s^-2")
        else:
            constant, unit = _GAS_CONSTANT, PYNBODY.unit({"km": 2, "s": -2})
            if not parameters or float(parameters.get("bGasCooling", 0)):
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # pynbody warns of missing ionisation fractions
                    weight = np.asarray(gas["mu"])
        gamma = float(parameters.get("dConstGamma", 5 / 3))
        return (
            constant
            * np.asarray(gas["temp"], float)
            / (weight * (gamma - 1))
            * self.plain(unit, "potential", "temp")
        )

    def birth_times(self, stars: Any, name: str) -> Any:
        """Converts GADGET's formation times, which in a cosmological run are scale factors."""
        stored = np.asarray(stars[name], float)
        if not self.is_cosmological:
            return stored * self.plain(stars.infer_original_units("Gyr"), "time", name)
        grid = np.geomspace(1e-3, max(self.context["a"], 1), 200)
        ages = np.exp(np.interp(np.log(np.maximum(stored, grid[0])), np.log(grid), np.log(self.age_at(grid))))
        return np.where(stored > 0, ages, np.nan)

    def family_columns(self, family: Any, component: str) -> dict[str, NDArray[Any]]:
        stored = _stored(family)
        columns = {
            name: self.column(family, name)
            for name in _columns.OPTIONAL
            if ARRAY_NAMES.get(name, name) in stored
        }
        if component == "gas" and "u" not in columns and "temp" in stored and self.is_physical:
            columns["u"] = self.energy_from_temperature(family)
        # SWIFT's ages are not formation times.
        birth_arrays = (
            "aform",
            "BirthScaleFactors",
            "BirthTimes",
            *(("age",) if type(family.ancestor).__name__ == "GadgetSnap" else ()),
        )
        for name in birth_arrays if component == "star" and self.is_physical else ():
            if name in stored and "birth_time" not in columns:
                columns["birth_time"] = self.birth_times(family, name)
        if "metallicity" in columns and columns["metallicity"].ndim == 2:
            columns["metallicity"] = columns["metallicity"][:, 0]  # GIZMO stores the total first
        if "eps" not in columns and "eps" in self.properties:
            columns["eps"] = self.plain(self.properties["eps"], "length", "eps")
        if "eps" in columns and not self.metadata:
            length = columns["eps"] / (_SPLINE_OVER_PLUMMER if self.is_tipsy else 1)
            columns["eps"] = np.where(length > 0, length, np.nan)  # a file with no softenings has zeros
        if not self.metadata.get("has_eps", True):
            columns.pop("eps", None)
        return columns

    def columns(self) -> dict[str, NDArray[Any]]:
        snapshot = self.snapshot
        columns = {name: self.column(snapshot, name) for name in ("position", "velocity", "mass")}
        columns["component"] = np.full(len(snapshot), "star", _columns.COMPONENTS.dtype)
        indices = snapshot.get_index_list(snapshot.ancestor)
        for family in snapshot.families():
            rows = np.isin(indices, snapshot[family].get_index_list(snapshot.ancestor))
            columns["component"][rows] = component = _COMPONENTS.get(family.name.partition("_")[0], "star")
            for name, values in self.family_columns(snapshot[family], component).items():
                columns.setdefault(name, np.full(len(snapshot), np.nan))[rows] = values
        if self.is_tipsy and "birth_time" in columns:
            columns["component"][columns["birth_time"] < 0] = "black-hole"
            columns["birth_time"] = np.abs(columns["birth_time"])
        if "eps" in columns and np.isnan(columns["eps"]).all():
            del columns["eps"]

        stored = _stored(snapshot)
        columns |= {
            name: self.column(snapshot, name)
            for name in ("id", "galaxy")
            if ARRAY_NAMES.get(name, name) in stored
        }
        if "component" in stored:
            columns["component"] = _columns.COMPONENTS[np.asarray(snapshot["component"])]
        if "galaxy" in columns:
            order = np.argsort(columns["galaxy"], kind="stable")
            columns = {name: values[order] for name, values in columns.items()}
        return columns

    def add_hubble_flow(self, columns: dict[str, Floats], box: float) -> None:
        """Unwraps a region of a periodic cosmological box, and adds the Hubble flow to its velocities."""
        position, a = columns["position"], self.context["a"]
        if box > 0 and not self._is_whole_box():
            position -= box * np.round((position - position[0]) / box)
        matter, vacuum = self.properties["omegaM0"], self.properties.get("omegaL0", 0)
        rate = (
            0.1 * self.context.get("h", 1) * np.sqrt((matter / a + 1 - matter - vacuum) / a**2 + vacuum)
        )  # km/s/kpc
        columns["velocity"] += rate * (position - np.average(position, 0, columns["mass"]))

    def arguments(self) -> dict[str, Any]:
        columns, keys, properties = self.columns(), self.keys, self.properties
        box = float(np.max(self.plain(properties.get("boxsize", 0), "length", "boxsize")))
        time_is_cosmic_age = self.is_cosmological and not self.metadata
        keys["time"] = float(
            self.age_at(self.context["a"])
            if time_is_cosmic_age
            else self.plain(properties.get("time", 0), "time", "time")
        )
        if "dConstGamma" in self.run_parameters:
            keys["gas.gamma"] = float(self.run_parameters["dConstGamma"])
        if self.is_cosmological and not self.expands and self.is_physical:
            self.add_hubble_flow(columns, box)
            keys = {
                name: keys[name]
                for name in keys
                if not name.startswith(("cosmology", "periodic", "softening"))
            }
        elif self.expands and not self.metadata:
            keys |= {
                "periodic": box,
                "cosmology.omega_matter": float(properties["omegaM0"]),
                "cosmology.omega_lambda": float(properties.get("omegaL0", 0)),
                "cosmology.hubble": float(self.context["h"]) if "h" in self.context else None,
                "cosmology.redshift": 1 / float(self.context["a"]) - 1,
            }
        elif not self.metadata and _fills(columns["position"], box):
            keys["periodic"] = box
        return keys | columns


def _fills(position: Floats, box: float) -> bool:
    """Whether the particles fill the box. The file of an isolated run may state a box size too."""
    extent = np.ptp(position, axis=0)
    return bool(box > 0 and (extent > 0.75 * box).all() and (extent <= box).all())


def from_pynbody(snapshot: Any, keys: Mapping[str, Any]) -> dict[str, Any]:
    """`keys` are the user's keywords, which override the snapshot's settings."""
    return _metadata.overridden(_Reader(snapshot, keys).arguments(), keys)
