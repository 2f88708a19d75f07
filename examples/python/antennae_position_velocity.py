"""A map and a position-velocity diagram of the Antennae's gas, as a radio telescope would see it.

usage: antennae_position_velocity.py [PARTICLES]    # 100000 is better for print, and takes a few minutes
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from astropy import units as u
from matplotlib.colors import LogNorm

import sombrero

merger = sombrero.Simulation("antennae-gas", particles=int(sys.argv[1]) if len(sys.argv) > 1 else 6000)
merger.run(until=620, progress=False)

# From 5 degrees above the orbit's plane the tails cross, as they do from Earth.
view = {"elevation": 5, "azimuth": 35, "position_angle": 90, "distance": 22 * u.Mpc}
seen = merger.observe(
    ["gas", "hi_cube"], (120, 200), pixel=10, beam=45, channel=10, systemic_velocity=1640, **view
)
gas, cube = seen["gas"], seen["hi_cube"]
flux = cube.data.sum(axis=2) / (np.pi / (4 * np.log(2)) * (45 / 10) ** 2)  # Jy in each row of each channel

east, west, south, north = np.divide(gas.extent, 60)
low, high = cube.velocities[[0, -1]] + [-5, 5]
figure, (left, right) = plt.subplots(1, 2, figsize=(8, 5), sharey=True, layout="constrained")
style = {"origin": "lower", "cmap": "Greys"}
shown = left.imshow(gas.data, extent=(east, west, south, north), norm=LogNorm(0.03, 30), **style)
figure.colorbar(shown, location="top", label=r"Gas surface density [M$_\odot$ pc$^{-2}$]")
left.add_patch(plt.Circle((east - 1.5, south + 1.5), 45 / 120, fill=False))
left.set(xlabel="Offset east [arcmin]", ylabel="Offset north [arcmin]")
shown = right.imshow(
    6e3 * flux.T, extent=(low, high, south, north), aspect="auto", norm=LogNorm(0.3, 300), **style
)
figure.colorbar(shown, location="top", label=r"H I flux density [mJy arcmin$^{-1}$]")
right.set(xlabel=r"Velocity [km s$^{-1}$]", xlim=(1640 - 350, 1640 + 350))
figure.savefig("antennae-position-velocity.png", dpi=200)
print(f"wrote antennae-position-velocity.png; the H I line has {10 * flux.sum():.1f} Jy km/s")
