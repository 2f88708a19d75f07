"""How does the first passage decide when two galaxies merge? Each worker runs one orbit."""

import multiprocessing

import numpy as np

import sombrero


def time_to_merge(pericentre: float) -> float:
    sombrero.set_threads(1)
    galaxy = sombrero.Galaxy(bulge=sombrero.Bulge(mass=1e11, radius=2, cutoff=30))
    orbit = {"pericentre": pericentre, "eccentricity": 0.8, "separation": 25}
    pair = sombrero.Simulation(
        galaxy, galaxy, orbit=orbit, particles=2000, softening=0.5, dt=1, method="tree"
    )

    def stop_once_merged(_: sombrero.Simulation) -> None:
        first, second = pair.structure(0), pair.structure(1)
        if (
            np.linalg.norm(first.centre - second.centre) < 1
            and np.linalg.norm(first.velocity - second.velocity) < 60
        ):
            pair.stop()

    pair.run(until=4000, callback=stop_once_merged, every=20, progress=False)
    return pair.time


if __name__ == "__main__":
    pericentres = [3, 5, 7, 9]
    with multiprocessing.Pool() as pool:
        for pericentre, time in zip(pericentres, pool.map(time_to_merge, pericentres), strict=True):
            print(f"pericentre {pericentre} kpc: merged after {time:.0f} Myr")
