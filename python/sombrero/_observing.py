"""Mock observations: images, maps and velocity cubes with sky coordinates."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._errors import InputError
from ._native import core
from ._pictures import _MAX_MAP_SIDE, Rendering, Size, _require_suffix, _sides
from ._units import is_quantity
from ._values import Floats, PathLike, real_number

_QUANTITIES = {
    key: kind for key, kind in core.telescope_quantities().items() if key not in ("width", "height")
}
_IN_ARCSECONDS = ("pixel", "psf", "beam")


@dataclasses.dataclass(frozen=True)
class MockImage:
    """One image or cube. With origin="lower", north is up and east is to the left."""

    data: Floats = dataclasses.field(repr=False)
    """Of shape (height, width), or (channels, height, width)."""
    header: dict[str, str | float] = dataclasses.field(repr=False)
    """Its FITS keywords."""
    unit: str
    """As astropy reads it."""

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """For matplotlib's imshow, in arcseconds east and north of the middle."""
        north, east = (side * 1800 * float(self.header["CDELT2"]) for side in self.data.shape[-2:])
        return east, -east, -north, north

    @property
    def velocities(self) -> Floats:
        """The middle of each of a cube's channels, in km/s."""
        if self.data.ndim != 3:
            raise AttributeError(f"{self.header['EXTNAME']} is no cube, so it has no velocities")
        pixel, value, step = (float(self.header[key]) for key in ("CRPIX3", "CRVAL3", "CDELT3"))
        return value + step * (np.arange(len(self.data), dtype=np.float64) + 1 - pixel)

    @property
    def wcs(self) -> Any:
        """Its world coordinates, as an astropy.wcs.WCS."""
        from astropy.wcs import WCS

        sides = {f"NAXIS{axis}": side for axis, side in enumerate(reversed(self.data.shape), 1)}
        return WCS({"NAXIS": self.data.ndim} | sides | self.header)


class MockObserving(Rendering):
    def _telescope(self, images: str | Sequence[str], size: Size, keys: dict[str, Any]) -> dict[str, str]:
        """Takes the telescope's keywords out of `keys`, and returns its settings as text."""
        if not isinstance(images, str | list | tuple):
            raise InputError(f"images must be a name or a list of names, not {images!r:.100}")
        width, height = _sides(size, _MAX_MAP_SIDE)
        names = images if isinstance(images, str) else ",".join(map(str, images))
        texts = {"images": names, "width": str(width), "height": str(height)}
        for key, quantity in _QUANTITIES.items():
            if (value := keys.pop(key, None)) is None:
                continue
            if key in _IN_ARCSECONDS and is_quantity(value):
                value = 3600 * self._scale.plain(value, "angle", key)
            texts[key] = repr(real_number(self._scale.plain(value, quantity, key), key)).removesuffix(".0")
        return texts

    def observe(
        self, images: str | Sequence[str] = "auto", size: Size = (256, 256), **keys: Any
    ) -> dict[str, MockImage]:
        """A mock observation, with each image under its name. It needs physical units, and no OpenGL.

        Args:
            images: From U, B, V, R, I, J, H, K, stellar_mass, stellar_velocity, stellar_dispersion,
                stellar_counts, stellar_cube, gas, gas_velocity, gas_dispersion, gas_counts, sfr, gas_cube and
                hi_cube.
            keys: distance (kpc); ra, dec, inclination and position_angle (degrees); galaxy; pixel, psf and
                beam (arcseconds); systemic_velocity and channel (km/s); channels; and age. Each may be a
                quantity. Any others are view keys, as in picture().
        """
        texts = self._telescope(images, size, keys)
        with self._locked_run() as run:
            found = core.observe(run, self._viewed(run, keys), texts)
        plane = (int(texts["height"]), int(texts["width"]))
        return {
            name: MockImage(
                data.reshape((-1, *plane) if "CTYPE3" in header else plane), header, header["BUNIT"]
            )
            for name, (data, header) in found.items()
        }

    def save_observation(
        self, path: PathLike, images: str | Sequence[str] = "auto", size: Size = (256, 256), **keys: Any
    ) -> None:
        """Writes observe() as a FITS file, whose primary HDU is the first image."""
        texts = self._telescope(images, size, keys)
        with self._locked_run() as run:
            core.save_observation(run, self._viewed(run, keys), texts, _require_suffix(path, b".fits"))
