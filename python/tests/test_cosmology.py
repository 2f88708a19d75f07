import numpy as np
import pytest

import sombrero


@pytest.fixture
def universe():
    simulation = sombrero.Simulation("lcdm", particles=1000, periodic=10_000, method="direct")
    simulation.run(until_redshift=3)
    return simulation


def test_it_runs_and_measures_as_the_command_line_does(universe, command):
    assert universe.redshift == 3
    options = ["--particles", 1000, "--periodic", 10_000, "--method", "direct"]
    command("run", "lcdm", *options, "--until-redshift", 3, "--output", "z3.hdf5")
    bands = command("power", "z3.hdf5")["bands"]
    assert universe.power_spectrum().power.tolist() == [band["power"] for band in bands]
    halos = universe.halos(least_particles=5)
    listed = command("halos", "z3.hdf5", "--least-particles", 5)["halos"]
    assert halos.mass.tolist() == [halo["mass"] for halo in listed]
    assert universe.mass[halos.halo_of == 0].sum() == pytest.approx(halos.mass[0])
    assert halos.position.shape == (len(halos), 3)
    assert halos.mass_function.halos.sum() == len(halos)


def test_it_resumes_from_copies_tables_and_files(universe):
    universe.save("z3.gadget")
    twins = [
        universe.copy(),
        sombrero.Simulation(universe.to_pandas()),
        sombrero.Simulation(universe.to_pynbody()),
        sombrero.Simulation("z3.gadget"),
    ]
    for twin in twins:
        assert twin.redshift == 3
        assert np.allclose(twin.position, universe.position, atol=0.01)
        assert np.allclose(twin.velocity, universe.velocity, atol=0.01)


def test_a_static_run_has_no_redshift(ball):
    assert ball.redshift is None
    with pytest.raises(sombrero.InputError, match="does not expand"):
        ball.run(until_redshift=0)
    assert len(sombrero.Simulation("lcdm", particles=64).halos()) == 0
