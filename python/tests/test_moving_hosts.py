"""Hosts that move: reading them, setting the clock, and the Milky Way's response to the LMC."""

import astropy.units as u
import numpy as np
import pytest
from galpy.potential import MWPotential2014, evaluateDensities, evaluateRforces, evaluatezforces
from scipy.integrate import solve_ivp
from scipy.special import erf

from sombrero import Body, InputError, Potential, Simulation

MILKY_WAY = Potential(kind="mw2014", recoil=True)
LMC = Potential(
    kind="hernquist",
    mass=1.5e11,
    radius=17,
    position=[-0.6, -41.3, -27.1],
    velocity=[-64, -214, 207],
    recoil=True,
)
STAR = Body(mass=0, position=[8, 0, 0], velocity=[0, 220, 0])


def test_setting_the_clock_changes_nothing_else():
    bar = Potential(kind="bar", mass=1e10, pattern_speed=40, velocity=[5, 0, 0], growth_time=60)
    simulation = Simulation(MILKY_WAY, LMC, bar, STAR, start_time=10)
    simulation.run(until=30)
    relabelled = simulation.copy()
    relabelled.time = -1 * u.Gyr
    assert relabelled.time == -1000
    simulation.run(until=80)
    relabelled.run(until=-950)
    np.testing.assert_allclose(relabelled.position, simulation.position, atol=1e-4)
    np.testing.assert_allclose(relabelled.hosts().position, simulation.hosts().position, atol=1e-4)
    with pytest.raises(InputError, match="time"):
        simulation.time = np.nan


def test_a_table_keeps_where_a_host_has_recoiled_to():
    simulation = Simulation(MILKY_WAY, Body(mass=1e11, position=[30, 0, 0]))
    simulation.run(until=50)
    hosts, again = simulation.hosts(), Simulation(simulation.to_pandas()).hosts()
    assert hosts.velocity[0, 0] > 3
    np.testing.assert_allclose([again.position, again.velocity], [hosts.position, hosts.velocity])


def rigid_galaxies_of_the_literature(time):
    """Each centre falls in the other's field (Gomez et al. 2015), with Agama's Coulomb logarithm."""
    strength = 4.30091727e-6 * 1.5e11

    def rates(_, state):
        offset, velocity = state[6:9] - state[:3], state[9:] - state[3:6]
        r, speed, planar = np.linalg.norm(offset), np.linalg.norm(velocity), np.hypot(*offset[:2])
        point = MWPotential2014, planar / 8, offset[2] / 8
        gravity = np.r_[evaluateRforces(*point) * offset[:2] / planar, evaluatezforces(*point)] * 220**2 / 8
        ratio = speed / np.sqrt(-gravity @ offset * 0.85)  # the squared dispersion is 0.43 of v_c^2 there
        slower = erf(ratio) - 2 * ratio * np.exp(-(ratio**2)) / np.sqrt(np.pi)
        density = evaluateDensities(*point) * (220 / 8) ** 2
        drag = 4 * np.pi * strength * density * np.sqrt(np.log(r / 21.7)) * slower / speed**3
        return np.r_[state[3:6], strength * offset / r / (r + 17) ** 2, state[9:], gravity - drag * velocity]

    start = np.r_[np.zeros(6), LMC.position, LMC.velocity]
    return solve_ivp(rates, (0, time / 977.79), start, rtol=1e-6, atol=1e-6).y[:, -1].reshape(2, 2, 3)


@pytest.mark.parametrize("time", [-500, -2000])
def test_the_milky_way_and_the_lmc_move_as_in_the_literature(time):
    (centre, reflex), (lmc, _) = rigid_galaxies_of_the_literature(time)
    hosts = Simulation(
        MILKY_WAY, LMC, STAR, potential_1_epoch=0, potential_2_epoch=0, start_time=time
    ).hosts()
    # That model ignores momentum. At 50 kpc its pull is 0.56 of a point's, and ours is M(r) / M200, or 0.45.
    assert np.linalg.norm(hosts.velocity[0] - reflex) < 0.25 * np.linalg.norm(reflex)
    assert np.linalg.norm(np.diff(hosts.position, axis=0) - (lmc - centre)) < 0.1 * np.linalg.norm(
        lmc - centre
    )
