"""Sky coordinates, as plain columns and as astropy's SkyCoord. Only the latter needs astropy."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _columns
from ._errors import InputError
from ._keys import Changes
from ._native import core
from ._state import State
from ._unit_libraries import library_of
from ._units import Scale
from ._values import Floats, is_from_package, per_particle, real_array, real_number, require_finite

_UNITS = {
    "ra": {"deg": 1},
    "dec": {"deg": 1},
    "distance": {"kpc": 1},
    "pmra": {"mas": 1, "yr": -1},
    "pmdec": {"mas": 1, "yr": -1},
    "radial_velocity": {"km": 1, "s": -1},
    "parallax": {"mas": 1},
}
NAMES = tuple(_UNITS)[:6]


def is_coordinate(value: object) -> bool:
    """Whether it is a SkyCoord, or one of astropy's frames with data."""
    return is_from_package(value, "astropy") and hasattr(value, "transform_to")


def _with_gaps(value: Any, name: str, converts: bool = True) -> Floats:
    """Plain numbers, with NaN for masked ones. A quantity is converted to Gaia's unit, if `converts`."""
    mask = getattr(value, "mask", False)
    is_masked = not callable(mask) and np.any(mask)  # in pandas, mask is a method
    value = getattr(value, "unmasked", value)
    library = library_of(value) if converts else None
    try:
        if library:
            value = library.convert(value, _UNITS[name])
        elif not converts or isinstance(value, np.ma.MaskedArray):
            value = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from None
    return np.where(mask if is_masked else False, np.nan, real_array(value, name)).astype(np.float64)


def columns_of(coordinate: Any) -> dict[str, Any]:
    """The ICRS columns that a coordinate in any frame determines."""
    from astropy import coordinates as ac
    from astropy import units as u

    frame = getattr(coordinate, "frame", coordinate)
    if not frame.has_data:
        raise InputError("this coordinate frame has no data")
    if isinstance(frame.data, ac.UnitSphericalRepresentation) or not frame.cartesian.x.unit.is_equivalent(
        u.m
    ):
        missing = {"distance"}
    else:
        missing = set()
    # astropy takes a missing part of the velocity as zero, so the kind of differential must tell.
    motion = frame.data.differentials.get("s")
    if motion is None or isinstance(motion, ac.RadialDifferential):
        missing |= {"pmra", "pmdec"}
    if motion is None or isinstance(
        motion, ac.UnitSphericalDifferential | ac.UnitSphericalCosLatDifferential
    ):
        missing |= {"radial_velocity"}
    icrs = coordinate.transform_to(ac.ICRS())
    icrs = getattr(icrs, "frame", icrs).replicate(
        representation_type="spherical", differential_type="sphericalcoslat"
    )
    attributes = {"pmra": "pm_ra_cosdec", "pmdec": "pm_dec"}
    return {name: getattr(icrs, attributes.get(name, name)).ravel() for name in NAMES if name not in missing}


def keys_of_place(coordinate: Any, name: str) -> dict[str, float]:
    """The `sky` keys of a galaxy, a body or a file."""
    columns = columns_of(coordinate)
    if missing := [column for column in NAMES if column not in columns]:
        raise InputError(f"{name} lacks {', '.join(missing)}; a place needs all six coordinates")
    if len(columns["ra"]) != 1:
        raise InputError(f"{name} must be one coordinate, not {len(columns['ra'])}")
    return {column: float(_with_gaps(value, column)[0]) for column, value in columns.items()}


def source_of_catalogue(
    names: list[str], values: Mapping[str, Any], keys: dict[str, Any], columns: str = ""
) -> core.Source:
    """Reads a table by the rules of a catalogue file. Particle columns and the time are taken from `keys`.

    `values` holds the plain numbers of each column that is used, by its standard name.
    """
    scene = core.Scene()
    Changes.of({"units": keys.get("units", "galactic")}).apply(scene)
    scale, count = Scale(scene.units), len(values["ra"])
    numbers = {name: values[name] for name in ("parallax", "mass", *_columns.OPTIONAL) if name in values}
    sky = np.column_stack([values.get(name, np.zeros(count)) for name in NAMES])
    numbers |= {"position": sky[:, :3], "velocity": sky[:, 3:]}
    given = {name: keys.pop(name) for name in _columns.NAMES if name in keys}
    for name in {"position", "velocity"} & given.keys():
        raise InputError(f"a catalogue's stars get their {name} from the sky")
    if "mass" in given and "mass" in values:
        raise InputError("the table has masses; drop that column to give mass=")
    checked = {name: _columns.checked_column(name, given[name], count, scale) for name in given}
    names = [*names, *({"mass", "component"} & given.keys() - values.keys())]
    texts: dict[str, Any] = {}
    for name in {"id", "component"} & values.keys() - given.keys():
        if values[name].dtype.kind == "i" and name == "id":
            checked[name] = values[name].astype(np.int64)
        else:
            words, codes = np.unique(values[name].astype(str), return_inverse=True)
            texts[name] = (codes.astype(np.int64), words.tolist())
    stored = {name: np.ascontiguousarray(column) for name, column in (numbers | checked).items()}
    source = core.source_of_table(names, columns, scene, count, _columns.for_core(stored), texts)
    core.set_start_time(source, real_number(scale.plain(keys.pop("time", 0), "time", "time"), "time"))
    return source


def _plain_columns(given: Mapping[str, Any]) -> dict[str, Floats]:
    """The columns that are not None, in Gaia's units and of one length."""
    columns = {name: _with_gaps(value, name) for name, value in given.items() if value is not None}
    if "ra" not in columns or "dec" not in columns:
        raise InputError("give ra and dec, or a SkyCoord")
    count = max((len(column) for column in columns.values() if column.ndim), default=1)
    return {name: per_particle(column, name, count) for name, column in columns.items()}


def source_of_columns(given: Mapping[str, Any], keys: dict[str, Any]) -> core.Source:
    columns = _plain_columns(given)
    return source_of_catalogue(list(columns), columns, keys)


def source_of_astropy_table(table: Any, columns: str, keys: dict[str, Any]) -> core.Source:
    """From a Table or QTable, such as astroquery returns."""
    units = {name: getattr(table[name], "unit", None) for name in table.colnames}
    names = [name if unit is None else f"{name} [{unit}]" for name, unit in units.items()]
    fields = {name: table.columns[index] for name, index in core.table_fields(names, columns).items()}
    if "ra" not in fields:
        raise InputError(
            "an astropy table must be a catalogue with ra and dec; otherwise give its to_pandas()"
        )
    values = {
        name: np.asarray(column) if name in ("id", "component") else _with_gaps(column, name, converts=False)
        for name, column in fields.items()
    }
    return source_of_catalogue(names, values, keys, columns)


def _sun_of(keys: Mapping[str, Any], run: core.Run | None = None) -> core.SunFrame:
    scene = run.scene if run else core.Scene()
    changes = Changes.of(keys)
    for name in changes.values:
        if not name.startswith("sun."):
            raise InputError(f"only the Sun's keys apply here, such as sun_distance; not {name}")
    changes.apply(scene)
    return core.SunFrame(scene, run)


def _sky_of(sun: core.SunFrame, position: Any, velocity: Any) -> dict[str, Floats]:
    scale = Scale("galactic")
    positions = real_array(scale.plain(position, "length", "position"), "position")
    velocities = real_array(scale.plain(velocity, "speed", "velocity"), "velocity")
    if positions.shape[-1:] != (3,) or velocities.shape != positions.shape:
        raise InputError(
            f"position and velocity must both be (..., 3), not {positions.shape} and {velocities.shape}"
        )
    rows = sun.to_sky(np.concatenate([positions, velocities], axis=-1, dtype=np.float64).reshape(-1, 6))
    return {name: rows[:, k].reshape(positions.shape[:-1]).copy() for k, name in enumerate(NAMES)}


def to_sky(position: ArrayLike, velocity: ArrayLike, **sun: Any) -> dict[str, Floats]:
    """The ICRS columns of Galactocentric points: ra, dec, distance, pmra, pmdec and radial_velocity.

    Args:
        position: In kpc, of any shape (..., 3), such as that of many orbits.
        velocity: In km/s, of the same shape.
        sun: The Sun's scene keys, such as `sun_distance=8.2`.
    """
    return _sky_of(_sun_of(sun), position, velocity)


def from_sky(
    ra: Any,
    dec: ArrayLike | None = None,
    distance: ArrayLike | None = None,
    pmra: ArrayLike | None = None,
    pmdec: ArrayLike | None = None,
    radial_velocity: ArrayLike | None = None,
    **sun: Any,
) -> tuple[Floats, Floats]:
    """The inverse of to_sky(): positions in kpc and velocities in km/s, each of shape (N, 3).

    `ra` may be a SkyCoord in any frame, in place of all six columns.
    """
    given = dict(zip(NAMES, (ra, dec, distance, pmra, pmdec, radial_velocity), strict=True))
    columns = _plain_columns(given | columns_of(ra) if is_coordinate(ra) else given)
    for name in NAMES:
        if name not in columns:
            raise InputError(f"{name} is missing; all of {', '.join(NAMES)} are needed")
        require_finite(columns[name], name)
    if (columns["distance"] <= 0).any() or (np.abs(columns["dec"]) > 90).any():
        raise InputError("distance must be above 0, and dec from -90 to 90 degrees")
    rows = _sun_of(sun).from_sky(np.column_stack([columns[name] for name in NAMES]))
    return rows[:, :3].copy(), rows[:, 3:].copy()


class Observing(State):
    def sky(self, **sun: Any) -> dict[str, Floats]:
        """Each particle's ra, dec, distance, pmra, pmdec and radial_velocity, as the Sun now sees it.

        They are ICRS, in degrees, kpc, mas a year and km/s, and pmra includes cos(dec). `sun` has keys for
        this call alone, such as `sun_distance=8.2`.
        """
        with self._lock:
            with self._locked_run() as run:
                frame = _sun_of(sun, run)
            return _sky_of(frame, self.position, self.velocity)

    def sky_coord(self, **sun: Any) -> Any:
        """sky() as a SkyCoord in ICRS. It needs astropy."""
        from astropy import units as u
        from astropy.coordinates import SkyCoord

        sky = self.sky(**sun)
        return SkyCoord(
            ra=sky["ra"] * u.deg,
            dec=sky["dec"] * u.deg,
            distance=sky["distance"] * u.kpc,
            pm_ra_cosdec=sky["pmra"] * (u.mas / u.yr),
            pm_dec=sky["pmdec"] * (u.mas / u.yr),
            radial_velocity=sky["radial_velocity"] * (u.km / u.s),
        )
