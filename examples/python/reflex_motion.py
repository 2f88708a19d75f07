"""The LMC pulls the Milky Way's centre, and leaves the outer halo behind: its stars seem to move north."""

import matplotlib.pyplot as plt
import numpy as np

import sombrero

# Both galaxies are given as they are today, at time 0, and the run starts two billion years earlier.
milky_way = sombrero.Potential(kind="mw2014", recoil=True, epoch=0)
lmc = sombrero.Potential(kind="hernquist", mass=1.5e11, radius=17, recoil=True, epoch=0)
lmc.position, lmc.velocity = [-0.6, -41.3, -27.1], [-64, -214, 207]
halo = sombrero.Galaxy(bulge=sombrero.Bulge(profile="plummer", mass=1, radius=70, cutoff=300))
model = sombrero.Simulation(milky_way, lmc, halo, particles=30_000, start_time=-2000)
simulation = sombrero.Simulation.from_arrays(
    model.position, model.velocity, 0, units="galactic", potential=[milky_way, lmc], time=-2000, dt=20
)

times = np.linspace(-2000, 0, 51)
history = []
for time in times:
    simulation.run(until=time)
    history.append(simulation.hosts())
reflex = np.array([hosts.velocity[0] - history[0].velocity[0] for hosts in history])
track = np.array([hosts.position[1] - hosts.position[0] for hosts in history])

figure = plt.figure(figsize=(10, 3.6), layout="constrained")
grid = figure.add_gridspec(1, 2, width_ratios=[1, 1.6])
axes = figure.add_subplot(grid[0])
axes.plot(times / 1000, reflex, label=["$v_x$", "$v_y$", "$v_z$"])
axes.plot(times / 1000, np.linalg.norm(reflex, axis=1), "k", label="$|v|$")
axes.set(xlabel="Time (Gyr)", ylabel="Milky Way's change of velocity (km/s)", xlim=(-2, 0))
axes.legend(frameon=False, ncols=2)

# The mean radial velocity of distant stars, smoothed over 14 degrees. Longitude grows to the left.
r = np.linalg.norm(simulation.position - history[-1].position[0], axis=1)
far = (r > 60) & (r < 150)
outward = (simulation.position - history[-1].position[0])[far] / r[far, None]
radial = np.sum((simulation.velocity - history[-1].velocity[0])[far] * outward, axis=1)
longitude, latitude = np.meshgrid(np.linspace(-np.pi, np.pi, 49), np.linspace(-np.pi / 2, np.pi / 2, 25))
sky = np.stack(
    [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)], -1
)
weights = np.exp((sky @ outward.T - 1) / np.radians(14) ** 2)
axes = figure.add_subplot(grid[1], projection="mollweide")
mean = weights @ radial / weights.sum(axis=-1)
image = axes.pcolormesh(-longitude, latitude, mean, shading="gouraud", cmap="RdBu_r", vmin=-50, vmax=50)
path = -np.arctan2(track[:, 1], track[:, 0]), np.arcsin(track[:, 2] / np.linalg.norm(track, axis=1))
axes.plot(*path, "k.", markersize=2)
axes.plot(path[0][-1], path[1][-1], "*", color="gold", markeredgecolor="k", markersize=14, label="LMC")
axes.set_xticks(np.radians([-120, -60, 0, 60, 120]), ["120°", "60°", "0°", "300°", "240°"])
axes.set_yticks(np.radians([-60, -30, 0, 30, 60]))
axes.set_title("Halo stars at 60 to 150 kpc, seen from the Galactic centre", fontsize="medium")
axes.legend(frameon=False, loc="lower right", bbox_to_anchor=(1.05, -0.08), handletextpad=0)
figure.colorbar(image, label="Mean radial velocity (km/s)", shrink=0.8)
figure.savefig("reflex.png", dpi=150)
print(f"wrote reflex.png: the Milky Way has gained {np.linalg.norm(reflex[-1]):.0f} km/s in 2 Gyr")
