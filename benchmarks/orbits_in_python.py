"""Times test orbits in the Milky Way through each interface, beside Agama and galpy if they are installed.

usage: orbits_in_python.py PROGRAM [COUNT]
"""

import importlib.util
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import sombrero

PROGRAM, COUNT = sys.argv[1], int(float(sys.argv[2])) if len(sys.argv) > 2 else 10_000
END, MYR_IN_TIME_UNIT, PROBES = 3000, 977.79222168, 300
MOST_FOR_PEERS = 10_000  # their time is in proportion to the count, so it is scaled from this many

random = np.random.default_rng(1)
direction = random.normal(size=(COUNT, 3))
radius = 4 * 12.5 ** random.uniform(size=COUNT)
position = direction * (radius / np.linalg.norm(direction, axis=1))[:, None]
velocity = 120 * random.normal(size=(COUNT, 3))

# Takes a count and a tolerance, and returns the last positions of that many orbits.
Code = Callable[[int, float], Any]


def report(name: str, code: Code, tolerances: list[float], finest: float, count: int = COUNT) -> None:
    """The error is against the same code at its finest, since each has its own constants for the host."""
    exact = code(PROBES, finest)
    for tolerance in tolerances:
        seconds = []
        while len(seconds) < 3 and sum(seconds) < 4:
            start = time.perf_counter()
            end = code(count, tolerance)
            seconds.append((time.perf_counter() - start) * COUNT / count)
        miss = 1000 * np.median(np.linalg.norm(end[:PROBES] - exact, axis=1))
        print(
            f"{name:<30} tolerance {tolerance:<6g} {min(seconds):8.3f} s, median error {miss:.2g} pc",
            flush=True,
        )


def stars(count: int, tolerance: float) -> sombrero.Simulation:
    return sombrero.Simulation.from_arrays(
        position[:count],
        velocity[:count],
        0,
        units="galactic",
        potential_kind="mw2014",
        step_tolerance=tolerance,
    )


def by_run(count: int, tolerance: float) -> Any:
    simulation = stars(count, tolerance)
    simulation.run(until=END)
    return simulation.position


def by_arrays(times: int) -> Code:
    return lambda count, tolerance: (
        stars(count, tolerance).integrate_orbits(np.linspace(0, END, times + 1)[1:]).position[:, -1]
    )


def report_command() -> None:
    with tempfile.TemporaryDirectory() as folder:
        start, end = Path(folder, "start.hdf5"), Path(folder, "end.hdf5")
        stars(COUNT, 1e-8).save(start)
        clock = time.perf_counter()
        subprocess.run(
            [PROGRAM, "run", start, f"--until={END}", f"--output={end}"], check=True, capture_output=True
        )
        print(f"{'sombrero run, with its files':<47} {time.perf_counter() - clock:8.3f} s", flush=True)


def by_agama(times: int) -> Code:
    import agama

    agama.setUnits(length=1, mass=1, velocity=1)
    host = agama.Potential(
        {"type": "Spheroid", "densityNorm": 2.22694e8, "gamma": 1.8, "beta": 1.8, "outerCutoffRadius": 1.9},
        {"type": "MiyamotoNagai", "mass": 6.819386e10, "scaleRadius": 3, "scaleHeight": 0.28},
        {"type": "Spheroid", "densityNorm": 8.48683e6, "gamma": 1, "beta": 3, "scaleRadius": 16},
    )

    def code(count: int, tolerance: float) -> Any:
        orbits = agama.orbit(
            potential=host,
            ic=np.c_[position[:count], velocity[:count]],
            time=END / MYR_IN_TIME_UNIT,
            trajsize=times,
            accuracy=tolerance,
            method="dprkn8",
            dtype=float,
            verbose=False,
        )
        return np.array([orbit[1][-1, :3] for orbit in orbits[:PROBES]])

    return code


def by_galpy(count: int, tolerance: float) -> Any:
    from galpy.orbit import Orbit
    from galpy.potential import MWPotential2014

    (x, y, z), (vx, vy, vz) = position[:count].T / 8, velocity[:count].T / 220
    planar, end = np.hypot(x, y), END / MYR_IN_TIME_UNIT * 220 / 8
    orbits = Orbit(
        np.c_[planar, (x * vx + y * vy) / planar, (x * vy - y * vx) / planar, z, vz, np.arctan2(y, x)]
    )
    orbits.integrate(
        np.array([0, end]), MWPotential2014, "dop853_c", rtol=tolerance, atol=tolerance, progressbar=False
    )
    return 8 * np.c_[orbits.x(end), orbits.y(end), orbits.z(end)]


if __name__ == "__main__":
    is_small, for_peers = COUNT <= MOST_FOR_PEERS, min(COUNT, MOST_FOR_PEERS)
    report("Simulation.run", by_run, [1e-5, 1e-6, 1e-7, 1e-8, 1e-9] if is_small else [1e-8], 1e-13)
    report_command()
    for times in (1, 1000) if is_small else (1,):
        report(f"integrate_orbits, {times} times", by_arrays(times), [1e-8], 1e-13)
    if importlib.util.find_spec("agama"):
        report("Agama", by_agama(1), [1e-6, 1e-8, 1e-10, 1e-11], 1e-15, for_peers)
        if is_small:
            report("Agama, 1000 times", by_agama(1000), [1e-10], 1e-15)
    if importlib.util.find_spec("galpy"):
        report("galpy", by_galpy, [1e-8, 1e-10], 1e-13, for_peers // 5)
