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
    _stops = 0  # counted, so that a thread which starts to run does not cancel another's stop()

    def _plan(self, until: Any, steps: Any, interval: Any) -> tuple[float | None, float | None, int]:
        """The end, the interval and the number of steps."""
        if (until is None) == (steps is None):
            raise InputError("give either until= or steps=")
        end, spacing = (
            None if time is None else real_number(self._scale.plain(time, "time", name), name)
            for name, time in (("until", until), ("interval", interval))
        )
        if spacing is not None and spacing <= 0:
            raise InputError(f"interval must be above 0, not {spacing:g}")
        with self._locked_run() as run:
            left = run.steps_until(end, spacing)
        return end, spacing, whole_number(steps, "steps", 0, _MOST_STEPS) if end is None else left

    def run(
        self,
        until: float | None = None,
        *,
        steps: int | None = None,
        until_redshift: float | None = None,
        callback: Callable[[Any], object] | None = None,
        every: int = 1,
        interval: float | None = None,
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
            interval: Calls it at exactly each multiple of this time instead, and shortens steps to suit.
            progress: Whether to show a bar. By default, terminals and notebooks get one after half a second.
        """
        if callback is not None and not callable(callback):
            raise InputError(f"callback must be a function, not {type(callback).__name__}")
        every = whole_number(every, "every", 1, _MOST_STEPS)
        if interval is not None and every != 1:
            raise InputError("give either every= or interval=")
        if until_redshift is not None:
            if until is not None or steps is not None:
                raise InputError("give only one of until=, steps= and until_redshift=")
            with self._locked_run() as run:
                until = run.time_at_redshift(real_number(until_redshift, "until_redshift"))
        stops = self._stops
        with self._lock:
            end, spacing, left = self._plan(until, steps, interval)
            direction = -1 if self._run.is_backwards else 1
        counts_steps = callback is not None and spacing is None

        def steps_left(counted: int) -> int:
            """The callback, or another thread, may have changed the step or reached the end."""
            if end is None:
                return counted
            with self._locked_run() as run:
                return run.steps_until(end, spacing) if direction * (end - run.time) > 0 else 0

        done = 0
        with _progress_bar(progress) as show:
            while left > 0 and self._stops == stops:
                with self._lock:
                    left = steps_left(left)
                    if left == 0:
                        break
                    count = min(left, every - done % every) if counts_steps else left
                    with self._locked_run(changes_particles=True) as run:
                        before = run.steps
                        ends_interval = run.advance(count, end, spacing, _SECONDS_AT_A_TIME)
                        taken = run.steps - before
                    done, left = done + taken, steps_left(left - taken)
                show(done, left)
                if callback and (ends_interval or left == 0 or (counts_steps and done % every == 0)):
                    callback(self)
        if done > 0:
            with self._locked_run() as run:
                run.check()

    def stop(self) -> None:
        """Makes run() return: from its callback at once, and from another thread after a few steps."""
        self._stops += 1
