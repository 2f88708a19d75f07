"""Finds which particles of a snapshot are bound. Takes a particle file, or else makes one."""

import sys

import numpy as np

import sombrero

if len(sys.argv) < 2:
    sombrero.Simulation("plummer", particles=100_000).save("snapshot.hdf5")
snapshot = sombrero.Simulation(sys.argv[1] if len(sys.argv) > 1 else "snapshot.hdf5")

position, mass = snapshot.position, snapshot.mass
acceleration, potential = sombrero.gravity(position, mass, softening=snapshot.softening, G=snapshot.G)

velocity = snapshot.velocity - np.average(snapshot.velocity, axis=0, weights=mass)
is_bound = 0.5 * (velocity**2).sum(axis=1) + potential < 0
print(f"{is_bound.mean():.2%} of {len(mass):,} particles are bound")
print(f"the potential energy is {0.5 * mass @ potential:.4g}")
print(f"the strongest acceleration is {np.linalg.norm(acceleration, axis=1).max():.4g}")
