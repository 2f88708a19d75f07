"""A map and a position-velocity diagram of the Antennae's gas, as a radio telescope would see it.

usage: antennae_position_velocity.py [PARTICLES]    # more particles resolve finer structure, and take longer
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from astropy import units as u
from matplotlib.colors import LogNorm

import sombrero

PIXEL, BEAM = 10, 45  # arcseconds
SYSTEMIC, CHANNEL = 1640, 10  # km/s

merger = sombrero.Simulation("antennae-gas", particles=int(sys.argv[1]) if len(sys.argv) > 1 else 6000)
merger.run(until=620, progress=False)

# From 5 degrees above the orbit's plane the tails cross, as they do from Earth.
view = {"elevation": 5, "azimuth": 35, "position_angle": 90, "distance": 22 * u.Mpc}
telescope = {"pixel": PIXEL, "beam": BEAM, "systemic_velocity": SYSTEMIC, "channel": CHANNEL, "channels": 71}
seen = merger.observe(["gas", "gas_velocity", "hi_cube"], (108, 216), **view, **telescope)
gas, cube = seen["gas"], seen["hi_cube"]
pixels_in_beam = np.pi / (4 * np.log(2)) * (BEAM / PIXEL) ** 2
flux = cube.data.sum(axis=2).T / pixels_in_beam  # Jy in each channel of each row of pixels

field = east, west, south, north = tuple(np.divide(gas.extent, 60))
span = cube.velocities[0] - CHANNEL / 2, cube.velocities[-1] + CHANNEL / 2, south, north
velocity = np.where(gas.data > 0.1, seen["gas_velocity"].data, np.nan)
brightness = 1000 * flux * 60 / PIXEL

plt.rcParams.update({"image.origin": "lower", "image.cmap": "Greys", "contour.linewidth": 0.4})
figure, (density, motion, diagram) = plt.subplots(
    1, 3, figsize=(9.5, 5.8), sharey=True, width_ratios=[1, 1, 1.6], layout="constrained"
)
images = [
    density.imshow(gas.data, norm=LogNorm(0.03, 30), extent=field),
    motion.imshow(velocity, "RdBu_r", vmin=SYSTEMIC - 230, vmax=SYSTEMIC + 230, extent=field),
    diagram.imshow(brightness, norm=LogNorm(0.3, 300), extent=span, aspect="auto"),
]
labels = [
    r"$\Sigma_\mathrm{gas}$ [M$_\odot$ pc$^{-2}$]",
    r"Mean velocity [km s$^{-1}$]",
    r"H I flux density [mJy arcmin$^{-1}$]",
]
for image, label in zip(images, labels, strict=True):
    figure.colorbar(image, cax=image.axes.inset_axes((0, 1.02, 1, 0.03)), location="top", label=label)
for axes in (density, motion):
    axes.contour(gas.data, [0.3, 1, 3, 10], extent=field, origin="lower", colors="k")
    axes.set(xlabel="Offset east [arcmin]")
density.add_patch(plt.Circle((east - 1.5, south + 1.5), BEAM / 120, fill=False))
density.set(ylabel="Offset north [arcmin]")
diagram.contour(brightness, [3, 10, 30], extent=span, origin="lower", colors="k")
diagram.axvline(SYSTEMIC, color="k", linestyle=":", linewidth=0.6)
diagram.set(xlabel=r"Velocity [km s$^{-1}$]")
figure.savefig("antennae-position-velocity.png", dpi=200)
print(f"wrote antennae-position-velocity.png; the H I line has {CHANNEL * flux.sum():.1f} Jy km/s")
