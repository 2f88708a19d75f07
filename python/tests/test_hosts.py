"""Hosts from other libraries: their centres and their potentials."""

import gala.potential
import gala.units
import galpy.potential
import numpy as np
import pytest

from sombrero import InputError, Simulation


def isothermal(position):
    return -(220.0**2) * position / (position**2).sum(axis=1)[:, None]


@pytest.mark.parametrize(
    "external",
    [
        galpy.potential.MWPotential2014,
        gala.potential.NFWPotential(6e11, 16, units=gala.units.galactic),
        isothermal,
    ],
    ids=["galpy", "gala", "own"],
)
def test_a_body_rests_on_a_fields_centre(external):
    position, velocity = [[0, 0, 0], [8, 0, 0]], [[0, 0, 0], [0, 220, 0]]
    simulation = Simulation.from_arrays(position, velocity, 1, units="galactic", external=external)
    assert 1e-3 < simulation.dt < 10
    simulation.run(until=0.1)
    assert np.linalg.norm(simulation.velocity[0]) < 1e-3


def test_galpys_friction_is_refused_by_name():
    host = galpy.potential.LogarithmicHaloPotential(normalize=1)
    friction = galpy.potential.ChandrasekharDynamicalFrictionForce(dens=host, sigmar=lambda _: 0.7, nr=11)
    with pytest.raises(InputError, match=r"ChandrasekharDynamicalFrictionForce.*friction=True"):
        Simulation.from_arrays([[4, 0, 0]], [[0, 1, 0]], 1, external=host + friction)


def test_the_potential_includes_the_host():
    milky_way = galpy.potential.MWPotential2014
    supplied = 220**2 * galpy.potential.evaluatePotentials(milky_way, 1, 0)
    for host, wanted in ({"potential": [{"kind": "mw2014"}]}, -131564), ({"external": milky_way}, supplied):
        simulation = Simulation.from_arrays([[8, 0, 0]], [[0, 220, 0]], 1, units="galactic", **host)
        assert simulation.potential[0] == pytest.approx(wanted, abs=1)
        assert simulation.gravity_at([0, 8, 0])[1][0] == pytest.approx(wanted, abs=1)
