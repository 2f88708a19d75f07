"""The package's executables, and the fallback libraries that a wheel bundles."""

import ctypes
import functools
import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
PROGRAM = _PACKAGE / "programs" / "sombrero"
HDF5_TRIAL = _PACKAGE / "programs" / "sombrero-hdf5-trial"
_SPARE = _PACKAGE / "spare"


@functools.cache
def load_graphics_libraries() -> tuple[Path, ...]:
    """Loads the graphics libraries, and returns the folders of the bundled fallbacks that were needed.

    The system's libraries are preferred, because its driver depends on them.
    """
    used = []
    # The folders are numbered so that each library comes after its dependencies.
    for library in sorted(_SPARE.glob("*/lib*")):
        try:
            ctypes.CDLL(library.name)
        except OSError:
            ctypes.CDLL(str(library))
            used.append(library.parent)
    if (font := _SPARE / "DejaVuSans.ttf").exists():
        os.environ.setdefault("SOMBRERO_FONT", str(font))
    return tuple(used)


def program_environment() -> dict[str, str]:
    folders = [*map(str, load_graphics_libraries()), os.environ.get("LD_LIBRARY_PATH", "")]
    path = os.pathsep.join(filter(None, folders))
    return {**os.environ, "LD_LIBRARY_PATH": path} if path else dict(os.environ)
