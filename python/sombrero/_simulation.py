"""Making, saving and copying a simulation."""

import inspect
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _columns, _pandas, _sky
from ._cosmic import Surveying
from ._errors import InputError
from ._from_pynbody import from_pynbody
from ._hosts import Hosting
from ._keys import Changes, describe_keys
from ._keys import keys as scene_keys
from ._measuring import METHODS, Measuring
from ._metadata import require_host
from ._native import core, forwarding_messages, warn
from ._observing import MockObserving
from ._orbits import Orbiting
from ._parts import is_part, scene_of_parts
from ._to_pynbody import to_pynbody
from ._units import Scale, has_units
from ._values import PathLike, is_from_package, path_bytes, real_array, real_number, require_rows


def _source_of(scene: Any, more: tuple[Any, ...], columns: str) -> core.Source:
    if isinstance(scene, str | bytes | os.PathLike) and not more:
        with forwarding_messages():
            return core.open_source(path_bytes(scene), str(columns))
    if more or is_part(scene) or not isinstance(scene, Mapping):
        scene = scene_of_parts([*(scene if isinstance(scene, list | tuple) else [scene]), *more])
    scene = dict(scene)
    source = core.Source()
    described = source.scene
    if "format_version" in scene:
        described = core.default_scene_of(real_number(scene.pop("format_version"), "format_version"))
    Changes.of(scene).apply(described)
    source.scene = described
    return source


class Simulation(MockObserving, _sky.Observing, Measuring, Surveying, Orbiting, Hosting):
    """Particles moving under a scene's physics.

    Args:
        scene: A preset's name; a scene file, particle file or saved run; a dict laid out as a scene file is;
            Galaxy, Body and Potential objects; a pandas table; a pynbody snapshot; or astropy's SkyCoord in
            any frame, or its table of a catalogue. With those, `mass` and `id` may be keywords.
        external: A fixed field: a galpy or gala potential, or a function of the positions, and perhaps the
            time, that returns the accelerations or (accelerations, potentials). A run that was saved
            with one needs it again, or False to resume without it.
        columns: Names a text table's columns, in place of its header.
        keys: Any scene key, with underscores for its dots: `view_elevation=10`, `galaxy_2_disc_mass=3e10`.
            Dicts nest, as in `orbit={"pericentre": 5}`. None is "auto". Numbers may have units.
    """

    def __init__(
        self, scene: Any = "sombrero-3d", *more: Any, external: Any = None, columns: str = "", **keys: Any
    ) -> None:
        if is_from_package(scene, "pandas") and hasattr(scene, "columns"):
            require_host(scene.attrs, keys, external)
            self._start(*_pandas.from_pandas(scene, str(columns), keys), external)
        elif is_from_package(scene, "pynbody") and hasattr(scene, "families"):
            require_host(scene.properties.get("sombrero", {}), keys, external)
            self._start_from_arrays(external=external, **from_pynbody(scene, keys))
        elif _sky.is_coordinate(scene):
            self._start(_sky.source_of_columns(_sky.columns_of(scene), keys), keys, external)
        elif is_from_package(scene, "astropy") and hasattr(scene, "colnames"):
            self._start(_sky.source_of_astropy_table(scene, str(columns), keys), keys, external)
        else:
            self._start(_source_of(scene, more, columns), keys, external)

    def _start_from_arrays(self, time: Any = 0, external: Any = None, **keys: Any) -> None:
        given = {name: keys.pop(name) for name in _columns.NAMES if name in keys}
        is_at_rest = np.isscalar(given["velocity"])
        moving = {name: given[name] for name in ("position", "mass", *(() if is_at_rest else ("velocity",)))}
        scene = core.Scene()
        Changes.of(
            {"units": keys.setdefault("units", "galactic" if has_units(**moving) else "n-body")}
        ).apply(scene)
        scale = Scale(scene.units)
        positions = given["position"] = real_array(
            scale.plain(given["position"], "length", "position"), "position"
        )
        require_rows(positions, "position")
        columns = {name: _columns.checked_column(name, given[name], len(positions), scale) for name in given}
        if positions.shape[1] == 2 and "dimensions" not in keys:
            _columns.require_planar("velocity", columns["velocity"])
            keys["dimensions"] = 2
        start = real_number(scale.plain(time, "time", "time"), "time")
        self._start(core.source_of_columns(len(positions), _columns.for_core(columns), start), keys, external)

    @classmethod
    def from_arrays(
        cls,
        position: ArrayLike,
        velocity: ArrayLike,
        mass: ArrayLike,
        softening: float | None = None,
        **keys: Any,
    ) -> "Simulation":
        """Starts from copies of the arrays.

        G is 1 unless `G` or `units` is given. Arrays with units select galactic units.

        Args:
            position: Of shape (N, 3), or (N, 2) for a scene in two dimensions.
            velocity: Of the same shape, or 0.
            mass: One value per particle, or a single value for all.
            softening: Chosen from the particles unless given, as `dt` is.
            keys: Scene keys, `external`, the `time`, and more columns: component, id, galaxy, u and so on.
        """
        simulation = cls.__new__(cls)
        simulation._start_from_arrays(
            position=position, velocity=velocity, mass=mass, softening=softening, **keys
        )
        return simulation

    @classmethod
    def from_sky(
        cls,
        ra: Any,
        dec: ArrayLike | None = None,
        distance: ArrayLike | None = None,
        pmra: ArrayLike | None = None,
        pmdec: ArrayLike | None = None,
        radial_velocity: ArrayLike | None = None,
        *,
        parallax: ArrayLike | None = None,
        external: Any = None,
        **keys: Any,
    ) -> "Simulation":
        """Starts from ICRS columns, in degrees, kpc, mas a year, km/s and mas unless they have units.

        `ra` may be a SkyCoord, and the other columns then give what it lacks. NaN and masked values are
        missing, as in a catalogue file. `keys` are as in from_arrays(). Without `mass`, the stars are
        massless tracers.
        """
        given = dict(zip(_sky.NAMES, (ra, dec, distance, pmra, pmdec, radial_velocity), strict=True))
        given |= _sky.columns_of(ra) if _sky.is_coordinate(ra) else {}
        simulation = cls.__new__(cls)
        simulation._start(_sky.source_of_columns(given | {"parallax": parallax}, keys), keys, external)
        return simulation

    @classmethod
    def from_pandas(cls, frame: Any, **keys: Any) -> "Simulation":
        """Starts from a table whose columns are named as in a CSV file, such as mass, x, vx or X [kpc]."""
        if not (is_from_package(frame, "pandas") and hasattr(frame, "columns")):
            raise InputError(f"from_pandas takes a DataFrame, not {type(frame).__name__}")
        return cls(frame, **keys)

    @classmethod
    def from_pynbody(cls, snapshot: Any, **keys: Any) -> "Simulation":
        """Starts from a snapshot or sub-snapshot: in galactic units if it has units, else with G = 1."""
        if not (is_from_package(snapshot, "pynbody") and hasattr(snapshot, "families")):
            raise InputError(f"from_pynbody takes a SimSnap, not {type(snapshot).__name__}")
        return cls(snapshot, **keys)

    def to_pandas(self, *, sky: bool = False) -> Any:
        """A DataFrame with one row per particle. Its `attrs` hold the units, G, softening and time.

        With `sky`, it also has the columns of sky().
        """
        return _pandas.to_pandas(self, self.sky() if sky else {})

    def to_pynbody(self) -> Any:
        """A snapshot with units, in the families dm, gas and star. `iord` holds the ids."""
        return to_pynbody(self)

    def save(self, path: PathLike, *, overwrite: bool = False, sky: bool = False) -> None:
        """Writes .hdf5, .gadget, .tipsy or .csv atomically. A run resumes exactly from HDF5.

        An existing file is moved to earlier-runs/N beside it, unless this simulation saved it or was
        resumed from it, or `overwrite` is true. A file that another run is writing is refused.
        With `sky`, a table also has the columns of sky().
        """
        with self._locked_run() as run:
            run.save(path_bytes(path), bool(overwrite), bool(sky))
        if self._field:
            warn(f"no file can hold the external field {self._field.name}; give it as external= on opening")

    def scene_text(self) -> str:
        """The scene, as a scene file."""
        with self._locked_run() as run:
            return run.scene.toml()

    def __getstate__(self) -> tuple[bytes, Any, str, list[str]]:
        with tempfile.TemporaryDirectory() as folder, self._locked_run() as run:
            path = Path(folder, "run.hdf5")
            run.save(os.fsencode(path), True)
            core.take_messages()
            return path.read_bytes(), self.external, self._name, list(self.notes)

    def __setstate__(self, state: tuple[bytes, Any, str, list[str]]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "run.hdf5")
            path.write_bytes(state[0])
            self._start(_source_of(path, (), ""), {}, state[1])
        self._name, self.notes[:] = state[2:]

    def copy(self) -> "Simulation":
        """A copy that continues exactly as this simulation would. Pickling gives the same."""
        clone = type(self).__new__(type(self))
        clone.__setstate__(self.__getstate__())
        return clone

    def __dir__(self) -> list[str]:
        keywords = (name.replace(".", "_").replace("-", "_") for name in self.settings)
        return [*super().__dir__(), *self.columns, *keywords]

    def __repr__(self) -> str:
        return (
            f"<Simulation of {self._name}: {len(self):,} particles at time {self.time:g}, "
            f"by {self.method} on the {self.running_on.upper()}>"
        )


def _document_keys() -> None:
    """Adds the scene keys to Simulation's signature and docstring, for help() and tab completion."""
    declared = list(inspect.signature(Simulation.__init__).parameters.values())[1:]
    from_table = [
        inspect.Parameter(key.keyword, inspect.Parameter.KEYWORD_ONLY, default=key.default)
        for key in scene_keys().values()
    ]
    Simulation.__signature__ = inspect.Signature([*declared[:-1], *from_table, declared[-1]])  # type: ignore[attr-defined]
    Simulation.__doc__ = inspect.cleandoc(Simulation.__doc__ or "") + describe_keys()
    Simulation.__module__ = "sombrero"


_document_keys()


def compare(
    scene: Any = "sombrero-3d",
    methods: Sequence[str] = METHODS,
    counts: ArrayLike | None = None,
    **keys: Any,
) -> NDArray[np.void]:
    """Simulation.compare() for a scene at each of these particle counts, in one structured array."""
    sizes = [{}] if counts is None else [{"particles": count} for count in np.atleast_1d(counts)]
    if not sizes:
        raise InputError("counts is empty")
    # No step is taken, so a fixed dt avoids the cost of choosing one.
    keys.setdefault("dt", 1)
    return np.concatenate([Simulation(scene, **keys | size).compare(methods) for size in sizes])
