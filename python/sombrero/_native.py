"""Loads the compiled module, and forwards its messages."""

import contextlib
import logging
import os
import sys
import threading
import warnings
from collections.abc import Iterator

from ._errors import SombreroWarning
from ._programs import HDF5_TRIAL, load_graphics_libraries
from ._values import whole_number

__all__ = ["core", "forwarding_messages", "select_gpu", "set_threads", "threads", "warn"]

load_graphics_libraries()
# OpenMP reads this on loading. By default idle threads spin for milliseconds, which slows worker processes.
_shortens_spinning = not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
if _shortens_spinning:
    os.environ["GOMP_SPINCOUNT"] = "1200"
try:
    from . import _core as core
finally:
    if _shortens_spinning:
        del os.environ["GOMP_SPINCOUNT"]

core.start(os.fsencode(HDF5_TRIAL), threading.main_thread().ident or 0)
os.register_at_fork(before=core.before_fork, after_in_child=core.after_fork)

_log = logging.getLogger("sombrero")


def warn(message: str) -> None:
    """Issues a warning that is attributed to the first caller outside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in ("sombrero", "contextlib"):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, SombreroWarning, stacklevel=level)


@contextlib.contextmanager
def forwarding_messages(notes: list[str] | None = None) -> Iterator[None]:
    """Forwards the messages that the compiled module queues as log records, `notes` and warnings."""
    try:
        yield
    finally:
        for kind, message in core.take_messages():
            if kind == "warning":
                warn(message)
                continue
            _log.info(message)
            if notes is not None and message not in notes:
                notes.append(message)


def set_threads(count: int) -> None:
    """Sets how many threads this process uses. Results do not depend on the number."""
    core.set_threads(whole_number(count, "threads", 1, 1024))


def threads() -> int:
    """How many threads this process uses: by default one per core, or OMP_NUM_THREADS."""
    return core.threads()


def select_gpu(which: int | str) -> str:
    """Selects a GPU by its number in `sombrero devices` or by part of its name. Call it before using one."""
    return core.select_gpu(str(which))
