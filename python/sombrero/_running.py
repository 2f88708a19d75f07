"""Stepping a simulation."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ._errors import InputError
from ._state import State
from ._values import real_number, whole_number

_SECONDS_AT_A_TIME = 0.1  # between which Python handles signals, and the bar moves
_MOST_STEPS = 9 * 10**15


@contextlib.contextmanager
def _progress_bar(wanted: bool | None) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes the steps done and the steps left."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not (is_watched if wanted is None else wanted):
        yield lambda done, left: None
        return
    from tqdm import tqdm

    with tqdm(unit="step", delay=0 if wanted else 0.5, leave=bool(wanted)) as bar:

        def show(done: int, left: int) -> None:
            bar.total = done + left
            bar.update(done - bar.n)

        yield show


class Running(State):
    _is_stopped = False

    def _steps_for(self, until: Any, steps: Any) -> tuple[float | None, int]:
        if (until is None) == (steps is None):
            raise InputError("give either until= or steps=")
        if until is None:
            return None, whole_number(steps, "steps", 0, _MOST_STEPS)
        end = real_number(self._scale.plain(until, "time", "until"), "until")
        with self._working() as run:
            return end, run.steps_until(end)

    def run(
        self,
        until: float | None = None,
        *,
        steps: int | None = None,
        until_redshift: float | None = None,
        callback: Callable[[Any], object] | None = None,
        every: int = 1,
        progress: bool | None = None,
    ) -> None:
        """Runs to a time, or for some steps, exactly as the command line does.

        Other threads go on meanwhile. After Ctrl-C, or any exception, the simulation is at the end of a whole
        step, and can go on.

        Args:
            until: The time to reach. The last step is shortened to end there.
            steps: How many to take instead. With individual steps, these are the longest.
            until_redshift: The redshift to reach instead, as space expands.
            callback: Is called with the simulation, which it may read, change, or stop().
            every: How many steps lie between calls. It is also called after the last.
            progress: Whether to show a bar. By default, terminals and notebooks get one after half a second.
        """
        if callback is not None and not callable(callback):
            raise InputError(f"callback must be a function, not {type(callback).__name__}")
        every = whole_number(every, "every", 1, _MOST_STEPS)
        if until_redshift is not None:
            if until is not None or steps is not None:
                raise InputError("give only one of until=, steps= and until_redshift=")
            with self._working() as run:
                until = run.time_at_redshift(real_number(until_redshift, "until_redshift"))
        end, left = self._steps_for(until, steps)
        done = 0
        self._is_stopped = False
        with _progress_bar(progress) as show:
            while left > 0 and not self._is_stopped:
                count = min(left, every - done % every) if callback else left
                with self._working(changes_particles=True) as run:
                    before = run.steps
                    run.advance(count, end if count == left else None, _SECONDS_AT_A_TIME)
                    taken = run.steps - before
                done, left = done + taken, left - taken
                show(done, left)
                if callback and (done % every == 0 or left == 0):
                    callback(self)
                # The callback, or another thread, may have changed the step.
                if end is not None and left > 0:
                    left = self._steps_for(end, None)[1]
        if done > 0:
            with self._working() as run:
                run.check()

    def stop(self) -> None:
        """Makes run() return: from its callback at once, and from another thread after a few steps."""
        self._is_stopped = True
