"""A star cluster sheds a stream in galpy's Milky Way."""

import astropy.units as u
import matplotlib.pyplot as plt
from galpy.potential import MWPotential2014

import sombrero

cluster = sombrero.Galaxy(
    bulge=sombrero.Bulge(profile="plummer", mass=2e4 * u.Msun, radius=20 * u.pc, cutoff=150 * u.pc),
    position=[12, 0, 5] * u.kpc,
    velocity=[0, 130, 40] * u.km / u.s,
)
simulation = sombrero.Simulation(
    cluster, external=MWPotential2014, particles=1000, softening=8 * u.pc, dt=0.5 * u.Myr, method="tree"
)
simulation.run(until=1 * u.Gyr)

x, y, _ = simulation.position.T
figure, axes = plt.subplots()
axes.plot(x, y, ",", 0, 0, "+")
axes.set(xlabel="x (kpc)", ylabel="y (kpc)", aspect="equal")
figure.savefig("stream.png")
print(
    f"wrote stream.png: after {simulation.quantity('time')}, the stream spans {max(x) - min(x):.1f} kpc in x"
)
