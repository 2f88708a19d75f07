import pickle

import numpy as np
import pytest

from sombrero import InputError, Simulation


@pytest.mark.parametrize(
    "statement",
    [
        "it.velocity = it.velocity + 1",
        "it.velocity += 1",
        "it.velocity[3] = 1",
        "it.velocity[3][0] = 1",
        "it.velocity[:, 0] *= 2",
        "it.velocity.T[1] -= 1",
        "it.velocity[it.velocity[:, 0] > 0] *= -1",
        "it.velocity.reshape(-1)[::5] = 0",
        "alias = it.velocity; alias += 1; alias[0] = 0",
        "for row in it.velocity[:9]: row[2] = 1",
        "np.negative(it.velocity, out=it.velocity)",
        "np.add.at(it.velocity, [1, 1], 1)",
        "it.velocity[0], it.velocity[1] = it.velocity[1].copy(), it.velocity[0].copy()",
    ],
)
def test_writing_reaches_the_simulation(ball, statement):
    plain = type("Plain", (), {"velocity": np.array(ball.velocity)})()
    before = ball.position
    for it in (plain, ball):
        exec(statement, {"it": it, "np": np})
    ball.set(G=0, dt=1)
    ball.run(steps=1)
    np.testing.assert_allclose(ball.position - before, plain.velocity, atol=1e-5)


@pytest.mark.parametrize(
    "statement",
    [
        "it.mass.fill(1)",
        "it.mass.sort()",
        "it.mass.flat[0] = 1",
        "np.copyto(it.mass, 1)",
        "np.asarray(it.mass)[0] = 1",
        "np.random.default_rng().shuffle(it.mass)",
        "it.mass[0] = -1",
        "it.mass -= 1",
        "it.mass = [1, 2]",
        "it.position[0, 0] = np.nan",
        "it.position = it.position[:5]",
        "it.position = None",
        "it.component[0] = 'comet'",
        "it.id[0] = 5",
        "it.galaxy = np.arange(len(it)) - 1",
        "it.acceleration[0] = 1",
    ],
)
def test_any_other_writing_fails_and_changes_nothing(ball, statement):
    before = {name: getattr(ball, name).copy() for name in ball.columns}
    with pytest.raises(ValueError, match=r"read-only|must|rows|cannot"):
        exec(statement, {"it": ball, "np": np})
    for name, values in before.items():
        np.testing.assert_array_equal(getattr(ball, name), values)


def test_a_stale_array_keeps_its_values_and_refuses_writes(ball):
    old = ball.position
    kept = old.copy()
    ball.run(steps=1)
    np.testing.assert_array_equal(old, kept)
    assert (ball.position != old).any()
    with pytest.raises(InputError, match="read the column again"):
        old[0] = 0


def test_what_is_derived_from_a_column_is_a_plain_array(ball):
    column = ball.position
    for derived in (column + 1, column.copy(), column[[1, 2]], pickle.loads(pickle.dumps(column))):
        assert type(derived) is np.ndarray
        derived[0] = 99
    for derived in (column.astype(float), column.flatten(), np.sort(column, axis=0)):
        derived[0] = 99
    assert ball.position.max() < 99


def test_edits_show_in_the_energy_and_in_files(ball):
    before = ball.diagnostics()
    ball.mass *= 2
    ball.component[:10] = "halo"
    ball.metallicity = 0.02
    assert ball.energy == pytest.approx(2 * before.kinetic_energy + 4 * before.potential_energy, rel=1e-5)
    ball.save("edited.hdf5")
    opened = Simulation("edited.hdf5")
    assert set(opened.id[opened.component == "halo"]) == set(range(10))
    np.testing.assert_array_equal(opened.metallicity, 0.02)


def test_a_2d_scene_refuses_nonzero_z(cloud):
    flat = Simulation.from_arrays(cloud[0][:, :2], cloud[1][:, :2], cloud[2])
    with pytest.raises(InputError, match="two dimensions"):
        flat.position += 1
    with pytest.raises(InputError, match="two dimensions"):
        flat.add([0, 0, 1], [0, 0, 0], 1)
    flat.position[:, :2] += 1
    assert not flat.position[:, 2].any()


def test_a_galaxy_need_not_be_consecutive(ball):
    ball.galaxy = np.arange(len(ball)) % 2
    ball.run(steps=1)
    np.testing.assert_array_equal(ball.galaxy, np.arange(len(ball)) % 2)


def test_a_modules_field_is_a_column_with_its_unit(tmp_path):
    disc = Simulation("spiral-gas", particles=1500, gas_ageing=True, gas_threshold=1e-3, gas_efficiency=1)
    mass = disc.mass.copy()
    disc.run(steps=4)
    born = ~np.isnan(disc.birth_time)
    assert (disc.mass[born] < disc.initial_mass[born]).any()
    assert disc.mass.sum() == pytest.approx(mass.sum(), rel=1e-14)
    assert str(disc.quantity("initial_mass").unit) == "solMass"
    disc.save(tmp_path / "run.hdf5")
    np.testing.assert_array_equal(Simulation(tmp_path / "run.hdf5").initial_mass, disc.initial_mass)


def test_particles_are_added_and_removed(galaxy):
    galaxy.run(steps=1)
    position, time = galaxy.position, galaxy.time
    galaxy.add([30, 0, 0], [0, 100, 0], 1e9, component="black-hole")
    galaxy.add(np.eye(3) * 40, 0, [1, 2, 3])
    np.testing.assert_array_equal(galaxy.position[:2000], position)
    assert list(galaxy.component[-4:]) == ["black-hole", "star", "star", "star"]
    assert len(set(galaxy.id)) == len(galaxy) == galaxy.particles == 2004
    kept = galaxy.id[galaxy.component != "bulge"]
    galaxy.remove(galaxy.component == "bulge")
    galaxy.remove([])
    galaxy.remove(-1)
    np.testing.assert_array_equal(galaxy.id, kept[:-1])
    assert galaxy.time == time
    galaxy.run(steps=1)
    for which in (slice(None), [10**6], [True], "all", 1.5):
        with pytest.raises(InputError):
            galaxy.remove(which)


@pytest.mark.parametrize("name", ["position", "velocity", "mass", "u"])
def test_an_edit_goes_on_as_a_new_simulation_of_the_same_columns_would(cloud, name):
    keys = {"softening": 0.1, "dt": 0.02, "stepping": "fixed", "method": "direct", "component": "gas"}
    edited = Simulation.from_arrays(*cloud, u=0.1, **keys)
    edited.run(steps=1)
    getattr(edited, name)[3] *= 1.5
    fresh = Simulation.from_arrays(edited.position, edited.velocity, edited.mass, u=edited.u, **keys)
    assert edited.energy == pytest.approx(fresh.energy, rel=1e-5)
    for simulation in (edited, fresh):
        simulation.run(steps=2)
    np.testing.assert_allclose(edited.velocity, fresh.velocity, atol=1e-5)
    np.testing.assert_allclose(edited.u, fresh.u, rtol=1e-4)


def test_an_edit_leaves_other_particles_alone_and_resumes_exactly(galaxy):
    galaxy.run(steps=1)
    position, velocity = galaxy.position.copy(), galaxy.velocity
    velocity[0, 0] += 1
    energy = galaxy.energy
    velocity[1, 0] += 500  # through the same array, after the first edit has been applied
    assert galaxy.energy != energy
    copy = galaxy.copy()
    np.testing.assert_array_equal(copy.position, position)
    np.testing.assert_array_equal(copy.velocity[2:], velocity[2:])
    np.testing.assert_allclose(copy.velocity[:2], velocity[:2], rtol=1e-6)
    for simulation in (galaxy, copy):
        simulation.run(steps=2)
    np.testing.assert_array_equal(copy.position, galaxy.position)


def test_reading_a_column_leaves_an_unfinished_edit_pending(cloud):
    gas = Simulation.from_arrays(*cloud, u=0.1, component="gas", softening=0.1)
    gas.mass[0] = 0  # which gas may not have
    gas.component[0] = "tracer"
    gas.run(steps=1)
    assert gas.mass[0] == 0
