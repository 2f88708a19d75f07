"""Times sombrero.gravity() beside the C++ call, and beside pytreegrav and pyfalcon if they are installed."""

import importlib.util
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import sombrero

COUNT, SOFTENING, CUTOFF, PROBES = 1_000_000, 0.01, 30, 1000
MAX_OVERHEAD = 0.15


def plummer_sphere() -> Any:
    random = np.random.default_rng(1)
    enclosed = random.uniform(0, (1 + CUTOFF**-2) ** -1.5, COUNT)
    direction = random.normal(size=(COUNT, 3))
    return direction * ((enclosed ** (-2 / 3) - 1) ** -0.5 / np.linalg.norm(direction, axis=1))[:, None]


position, mass = plummer_sphere(), np.full(COUNT, 1 / COUNT)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def report(name: str, theta: float, work: Callable[[], Any], exact: Any, repeats: int = 3) -> None:
    seconds, (acceleration, _) = min((timed(work) for _ in range(repeats)), key=lambda pair: pair[0])
    error = np.linalg.norm(acceleration[:PROBES] - exact, axis=1) / np.linalg.norm(exact, axis=1)
    print(
        f"{name:<11} theta {theta:<4} {seconds:7.3f} s, 99th percentile error {np.quantile(error, 0.99):.1e}"
    )


def exact_acceleration(point: Any) -> Any:
    offset = position - point
    return mass * ((offset**2).sum(axis=1) + SOFTENING**2) ** -1.5 @ offset


def overhead() -> float:
    """Python's extra time, relative to a solver whose arrays and tree are already allocated."""
    simulation = sombrero.Simulation.from_arrays(position, 0, mass, SOFTENING, dt=1, method="tree")
    solver, python = [], []
    for _ in range(15):
        solver.append(simulation.compare("tree")["seconds"][0])
        python.append(min(timed(lambda: sombrero.gravity(position, mass, SOFTENING))[0] for _ in range(3)))
    extra = float(np.median(np.divide(python, solver))) - 1
    print(f"C++ {np.median(solver):.4f} s, Python {np.median(python):.4f} s: {extra:+.1%}")
    return extra


def compare_with_peers() -> None:
    exact = np.array([exact_acceleration(point) for point in position[:PROBES]])
    for theta in (1, 0.9, 0.7, 0.6, 0.5):
        report("sombrero", theta, lambda t=theta: sombrero.gravity(position, mass, SOFTENING, theta=t), exact)
    if importlib.util.find_spec("pyfalcon"):
        import pyfalcon

        for theta in (0.6, 0.5, 0.4, 0.3):  # its kernel 0 is Plummer's
            report(
                "pyfalcon",
                theta,
                lambda t=theta: pyfalcon.gravity(position, mass, SOFTENING, theta=t, kernel=0),
                exact,
            )
    if importlib.util.find_spec("pytreegrav"):
        import pytreegrav

        # Its spline kernel matches Plummer's depth at 2.8 times the length. Its direct sum is the reference.
        lengths = np.full(COUNT, 2.8 * SOFTENING)
        own = pytreegrav.AccelTarget(
            position[:PROBES], position, mass, lengths[:PROBES], lengths, method="bruteforce", parallel=True
        )
        for theta in (0.7, 0.5):

            def accelerations(t: float = theta) -> Any:
                return pytreegrav.Accel(position, mass, lengths, theta=t, parallel=True), None

            report("pytreegrav", theta, accelerations, own, repeats=2)


if __name__ == "__main__":
    is_met = overhead() <= MAX_OVERHEAD
    if "--alone" not in sys.argv:
        compare_with_peers()
    sys.exit(0 if is_met else 1)
