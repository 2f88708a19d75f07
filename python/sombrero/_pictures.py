"""Pictures, maps, videos and the window."""

import dataclasses
import math
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Failure, InputError
from ._keys import Changes
from ._native import core, forwarding_messages
from ._programs import PROGRAM, program_environment
from ._running import Running
from ._values import Floats, PathLike, path_bytes, real_number, whole_number

Size = tuple[int, int]
_MAX_PICTURE_SIDE, _MAX_MAP_SIDE = 65536, 8192


@dataclasses.dataclass(frozen=True)
class Maps:
    """Projected maps of the stars, in the scene's units. The first row is the bottom of the image."""

    surface_density: Floats
    velocity: Floats
    """The mean line-of-sight velocity, positive for receding stars. NaN where there are no stars."""
    dispersion: Floats
    pixel: float
    """The side length of one pixel."""

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """For matplotlib's imshow, with origin="lower"."""
        up, right = (side * self.pixel / 2 for side in self.velocity.shape)
        return -right, right, -up, up


def _sides(size: Any, longest: int) -> Size:
    if not isinstance(size, tuple | list) or len(size) != 2:
        raise InputError(f"size must be (width, height), not {size!r:.100}")
    return whole_number(size[0], "the width", 16, longest), whole_number(size[1], "the height", 16, longest)


def _require_suffix(path: PathLike, suffix: bytes) -> bytes:
    name = path_bytes(path)
    if not name.lower().endswith(suffix):
        raise InputError(f"{os.fsdecode(name)}: end the name in {suffix.decode()}")
    return name


class Rendering(Running):
    def _viewed(self, run: core.Run, view: Mapping[str, Any]) -> core.Scene:
        """A copy of the scene with the keys in `view` applied. They may omit the prefix "view_"."""
        changes = Changes.of(
            {name if name.startswith(("view", "sun")) else f"view.{name}": view[name] for name in view}
        )
        scene = run.scene
        changes.apply(scene, self._scale.stated)
        return scene

    def picture(self, size: Size = (1280, 720), **view: Any) -> NDArray[np.uint8]:
        """Renders an sRGB image of shape (height, width, 3), with the top row first. It needs OpenGL.

        `view` has view keys for this picture alone, such as elevation=90 or colour="speed".
        """
        with self._locked_run() as run:
            return core.picture(run, self._viewed(run, view), *_sides(size, _MAX_PICTURE_SIDE))

    def save_picture(self, path: PathLike, size: Size = (1280, 720), **view: Any) -> None:
        """Writes picture() as a PNG file."""
        with self._locked_run() as run:
            sides = _sides(size, _MAX_PICTURE_SIDE)
            core.save_picture(run, self._viewed(run, view), *sides, _require_suffix(path, b".png"))

    def _repr_png_(self) -> bytes | None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.png")
            try:
                self.save_picture(path, (800, 450))
            except Failure:  # without OpenGL, a notebook shows the text
                return None
            return path.read_bytes()

    def maps(self, size: Size = (256, 256), **view: Any) -> Maps:
        """The surface density, velocity and dispersion of what picture() shows. It needs no OpenGL."""
        with self._locked_run() as run:
            return Maps(**core.maps(run, self._viewed(run, view), *_sides(size, _MAX_MAP_SIDE)))

    def save_maps(self, path: PathLike, size: Size = (256, 256), **view: Any) -> None:
        """Writes maps() as a FITS file."""
        with self._locked_run() as run:
            sides = _sides(size, _MAX_MAP_SIDE)
            core.save_maps(run, self._viewed(run, view), *sides, _require_suffix(path, b".fits"))

    def record(
        self,
        path: PathLike,
        until: float | None = None,
        *,
        steps: int | None = None,
        every: int = 1,
        interval: float | None = None,
        size: Size = (1280, 720),
        fps: int = 30,
        orbit: float = 0,
        progress: bool | None = None,
        overwrite: bool = False,
        **view: Any,
    ) -> Path:
        """Runs like run(), and records a video with ffmpeg. An interrupted run keeps its frames so far.

        Args:
            path: Ends in .mp4, .mkv, .mov, .webm or .gif.
            every: The number of steps between frames.
            interval: The simulated time between frames, as an alternative to `every`.
            orbit: The degrees that the camera turns through, over the whole video.
            overwrite: Whether to replace an earlier video, rather than keep it in earlier-runs.

        Returns:
            The path of the video or, without ffmpeg, of a folder of PNG files.
        """
        end, spacing, total = self._plan(until, steps, interval)
        every = whole_number(every, "every", 1, 10**15)
        gaps = total / every
        if spacing is not None:
            gaps = (total * min(self.dt, spacing) if end is None else abs(end - self.time)) / spacing
        turn = real_number(self._scale.plain(orbit, "angle", "orbit"), "orbit") / (1 + math.ceil(gaps - 1e-9))
        with self._locked_run() as run:
            start = self._viewed(run, view).values()
            angle = "view.azimuth" if start["view.from_sun"] == "off" else "view.longitude"
            video = core.Video(
                path_bytes(path), *_sides(size, _MAX_PICTURE_SIDE), whole_number(fps, "fps", 1, 240)
            )

        def add_frame(_: object) -> None:
            turned = {angle: (start[angle] + turn * video.frames) % 360} if turn else {}
            with self._locked_run() as run:
                video.add(run, self._viewed(run, view | turned))

        add_frame(self)
        try:
            self.run(
                until, steps=steps, callback=add_frame, every=every, interval=interval, progress=progress
            )
        finally:
            with forwarding_messages(self.notes):
                destination = Path(os.fsdecode(video.finish(bool(overwrite))))
        return destination

    def window(self) -> None:
        """Opens a copy of the simulation in the window, and waits until that is closed."""
        if self._field:
            raise InputError(
                f"the window cannot evaluate the external field {self._field.name}; "
                "to show a copy() without it, set the copy's external to None"
            )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "simulation.hdf5")
            with self._locked_run() as run:
                run.save(os.fsencode(path), True)
            result = subprocess.run(
                [PROGRAM, path], env=program_environment(), capture_output=True, text=True, errors="replace"
            )
        if result.returncode != 0:
            reason = result.stderr.rpartition("error: ")[2].strip()
            raise Failure(f"the window failed: {reason or f'it result with status {result.returncode}'}")
