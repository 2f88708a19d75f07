"""A simulation's settings and columns."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _columns
from ._errors import Failure, InputError
from ._external import Field, field_of
from ._keys import Changes, find_key
from ._native import core, forwarding_messages
from ._units import Scale
from ._values import Floats, real_array, real_number, require_finite

_STALE = (
    "this array is from before the simulation changed, so writing to it would do nothing; "
    "read the column again, or use a copy()"
)


class State:
    notes: list[str]
    """The assumptions and automatic choices so far. Each is also logged to "sombrero", at level INFO."""

    def _start(self, source: core.Source, keys: Mapping[str, Any], external: Any) -> None:
        changes = Changes.of(keys)
        if source.has_particles:
            for name in changes.acting_on("particles"):
                if name not in (
                    "particles",
                    "dimensions",
                    "units",
                    "seed",
                    "start_time",
                ) and not name.startswith(("cosmology.", "catalogue.")):
                    raise InputError(f"{name} is for generating particles, and {source.name} has its own")
        scene = source.scene
        changes.apply(scene, source.stated_units)
        self._name = source.name
        self._scale = Scale(scene.units, source.stated_units)
        self._field: Field | None = None if external is False else field_of(external, self._scale)
        if external is not None:  # otherwise a saved run still records that its field is missing
            scene.set_field(self._field)
        source.scene = scene
        self._lock = threading.RLock()
        self._is_working = False
        self._buffers: dict[str, _columns.ColumnBuffer] = {}
        self._forces: Floats | None = None
        object.__setattr__(self, "notes", [])
        with forwarding_messages(self.notes):
            self._run = core.Run(source)
        self._is_planar = self._run.scene.axes == 2

    def _require_idle(self) -> None:
        if self._is_working:
            raise Failure("a simulation cannot be used in the middle of its own step; use a callback")

    @contextlib.contextmanager
    def _locked_run(self, changes_particles: bool = False, applies_edits: bool = True) -> Iterator[core.Run]:
        """Gives exclusive access to the compiled simulation, after applying any pending edits.

        Reading a column leaves them pending, since they may be valid only together with the next edit.
        """
        with self._lock, forwarding_messages(self.notes):
            self._require_idle()
            self._is_working = True
            try:
                edited = {name: buffer.values for name, buffer in self._buffers.items() if buffer.is_edited}
                if edited and applies_edits:
                    self._run.edit(_columns.for_core(edited))
                    self._forces = None
                    for buffer in self._buffers.values():
                        buffer.is_edited = False
                if changes_particles:
                    for buffer in self._buffers.values():
                        buffer.write_error = _STALE
                    self._buffers, self._forces = {}, None
                yield self._run
            finally:
                self._is_working = False

    def _new_buffer(self, name: str, values: NDArray[Any]) -> _columns.ColumnBuffer:
        if name in self._buffers:
            self._buffers[name].write_error = _STALE
        buffer = self._buffers[name] = _columns.ColumnBuffer(name, values, self._scale, self._is_planar)
        if name in ("id", "galaxy"):
            buffer.write_error = f"{name} cannot be changed in place; assign the whole column"
        return buffer

    def _column(self, name: str) -> NDArray[Any]:
        with self._lock:
            if name not in self._buffers:
                with self._locked_run(applies_edits=False) as run:
                    values: Any = run.column(name)
                if values is None:
                    raise KeyError(name)
                self._new_buffer(name, _columns.COMPONENTS[values] if name == "component" else values)
            return self._buffers[name].view()

    def _assign(self, name: str, given: Any) -> None:
        with self._lock:
            buffer = self._buffers.get(name)
            # `simulation.mass *= 2` has written already, and ends by assigning the column to itself.
            is_column = isinstance(given, _columns.Column)
            if buffer and is_column and given.__array_interface__ == buffer.view().__array_interface__:
                return
            self._require_idle()
            values = _columns.checked_column(name, given, len(self), self._scale)
            if self._is_planar:
                _columns.require_planar(name, values)
            self._new_buffer(name, values).is_edited = True

    @property
    def position(self) -> Floats:
        """Positions of shape (N, 3) in the scene's units, with z = 0 in 2D. Assign to all or part of it."""
        return self._column("position")

    @position.setter
    def position(self, values: ArrayLike) -> None:
        self._assign("position", values)

    @property
    def velocity(self) -> Floats:
        """Velocities, of shape (N, 3)."""
        return self._column("velocity")

    @velocity.setter
    def velocity(self, values: ArrayLike) -> None:
        self._assign("velocity", values)

    @property
    def mass(self) -> Floats:
        """Masses, of shape (N,)."""
        return self._column("mass")

    @mass.setter
    def mass(self, values: ArrayLike) -> None:
        self._assign("mass", values)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns' names. Each is an attribute: `component` holds "disc", "halo" and so on."""
        with self._locked_run(applies_edits=False) as run:
            missing = {*_columns.OPTIONAL} - {*run.optional_columns, *self._buffers}
            return tuple(name for name in _columns.NAMES if name not in missing)

    @property
    def time(self) -> float:
        """The simulated time, in the scene's units. Setting it changes the clock, and moves nothing."""
        with self._lock:
            return self._run.time

    @time.setter
    def time(self, value: Any) -> None:
        time = real_number(self._scale.plain(value, "time", "time"), "time")
        require_finite(np.array([time]), "time")
        with self._locked_run(changes_particles=True) as run:
            run.set_time(time)

    @property
    def steps(self) -> int:
        """The number of steps taken, including those before a saved run was resumed."""
        with self._lock:
            return self._run.steps

    @property
    def running_on(self) -> str:
        """The device in use: "cpu" or "gpu"."""
        with self._lock:
            return self._run.device

    def __len__(self) -> int:
        with self._lock:
            return self._run.size

    @property
    def settings(self) -> dict[str, Any]:
        """Every scene key's value, with "auto" resolved. Each is also an attribute, such as `dt`."""
        with self._lock:
            scene = self._run.scene
            return scene.values() | {"G": scene.gravity, "particles": self._run.size}

    @property
    def external(self) -> Any:
        """The function or potential that acts as an external field, or None."""
        return self._field and self._field.given

    @external.setter
    def external(self, given: Any) -> None:
        field = None if given is False else field_of(given, self._scale)
        with self._locked_run(changes_particles=True) as run:
            scene = run.scene
            scene.set_field(field)
            run.reconfigure(scene)
            self._field = field

    def set(self, **keys: Any) -> None:
        """Changes the physics or the view from now on. Changes nothing if any key is invalid."""
        changes = Changes.of(keys)
        for name in changes.acting_on("particles"):
            raise InputError(f"{name} is fixed once the particles exist; make a new Simulation")
        with self._locked_run(changes_particles=bool(changes.acting_on("physics"))) as run:
            scene = run.scene
            changes.apply(scene, self._scale.stated)
            run.reconfigure(scene)

    def __getattr__(self, name: str) -> Any:
        if name in _columns.NAMES and name in self.columns:
            return self._column(name)
        if not name.startswith("_") and (key := find_key(name)[0]) in (settings := self.settings):
            return settings[key]
        raise AttributeError(f"a Simulation has no column or scene key '{name}'")

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
        elif name in _columns.NAMES:
            self._assign(name, value)
        else:
            self.set(**{name: value})

    def add(self, position: ArrayLike, velocity: ArrayLike, mass: ArrayLike, **columns: Any) -> None:
        """Appends one or more particles as a new galaxy, with new ids.

        `columns` may give their `component`, which is otherwise "star", and the optional columns.
        """
        for name in {"id", "galaxy"} & columns.keys():
            raise InputError(
                f"added particles get their {name} by themselves; assign to that column afterwards"
            )
        positions = np.atleast_2d(real_array(self._scale.plain(position, "length", "position"), "position"))
        given = {"position": positions, "velocity": velocity, "mass": mass} | columns
        new = {
            name: _columns.checked_column(name, given[name], len(positions), self._scale) for name in given
        }
        if len(positions) == 0:
            return
        with self._locked_run(changes_particles=True) as run:
            for name in ("position", "velocity") if run.scene.axes == 2 else ():
                _columns.require_planar(name, new[name])
            run.add(len(positions), _columns.for_core(new))

    def remove(self, which: ArrayLike | slice) -> None:
        """Removes the particles selected by a mask, a slice or indices. The rest keep their order."""
        with self._lock:
            keep = np.ones(len(self), bool)
            try:
                rows = which if isinstance(which, slice) else np.asarray(which)
                if isinstance(rows, np.ndarray) and rows.shape == (0,):
                    return
                keep[rows] = False
            except (IndexError, TypeError, ValueError) as error:
                raise InputError(f"remove takes a mask or row numbers: {error}") from None
            if not keep.any():
                raise InputError("that would remove every particle")
            if not keep.all():
                with self._locked_run(changes_particles=True) as run:
                    run.keep(np.flatnonzero(keep).astype(np.uint64))
