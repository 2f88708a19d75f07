"""Palomar 5's stream on the sky, by particle spray in Sombrero and in gala."""

import astropy.units as u
import gala.dynamics as gd
import gala.potential as gp
import matplotlib.pyplot as plt
import numpy as np
from astropy.coordinates import Galactocentric, SkyCoord
from gala.units import galactic

import sombrero

MASS, RADIUS, AGE = 2e4 * u.Msun, 10 * u.pc, 3 * u.Gyr
today = SkyCoord(
    229.019 * u.deg,
    -0.121 * u.deg,
    21.94 * u.kpc,
    pm_ra_cosdec=-2.730 * u.mas / u.yr,
    pm_dec=-2.654 * u.mas / u.yr,
    radial_velocity=-58.61 * u.km / u.s,
)

cluster = sombrero.Galaxy(
    sky=today,
    bulge=sombrero.Bulge(profile="plummer", mass=MASS, radius=RADIUS),
    stream={"model": "spray", "duration": AGE},
)
simulation = sombrero.Simulation([cluster, sombrero.Potential(kind="mw2014")], age=AGE, particles=1200)
simulation.run(until=0)
ours = simulation.sky_coord()

generator = gd.MockStreamGenerator(
    gd.ChenStreamDF(random_state=np.random.RandomState(1)),
    gp.Hamiltonian(gp.BovyMWPotential2014()),
    progenitor_potential=gp.PlummerPotential(MASS, RADIUS, units=galactic),
)
place = gd.PhaseSpacePosition(today.transform_to(Galactocentric()).data)
theirs = generator.run(place, MASS, dt=-AGE / 600, n_steps=600)[0].to_coord_frame(today.frame)

rows = {
    "dec": "Declination (deg)",
    "distance": "Distance (kpc)",
    "radial_velocity": "Radial velocity (km/s)",
}
figure, panels = plt.subplots(3, 2, sharex=True, sharey="row", figsize=(7, 6.5), layout="constrained")
for column, (name, stream, colour) in zip(
    panels.T, [("Sombrero", ours, "C0"), ("gala", theirs, "C1")], strict=True
):
    for axes, quantity in zip(column, rows, strict=True):
        axes.plot(
            stream.ra.deg, getattr(stream, quantity).value, ".", color=colour, markersize=1.5, alpha=0.6
        )
        axes.plot(today.ra.deg, getattr(today, quantity).value, "ko", fillstyle="none", label="Palomar 5")
        axes.tick_params(direction="in", top=True, right=True)
    column[0].set_title(name)
    column[-1].set_xlabel("Right ascension (deg)")
    low, high = np.percentile(stream.ra.deg, [5, 95])
    print(
        f"{name}: nine tenths of the stars lie between right ascensions of {low:.1f} and {high:.1f} degrees"
    )
for axes, label in zip(panels[:, 0], rows.values(), strict=True):
    axes.set_ylabel(label)
panels[0, 0].invert_xaxis()
panels[0, 0].legend(frameon=False)
figure.savefig("palomar-5.png", dpi=200)
