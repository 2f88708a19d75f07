"""Interoperability with astropy, unyt, pandas, pynbody, galpy and gala."""

import astropy.constants
import astropy.units as u
import gala.potential
import galpy.orbit
import galpy.potential
import numpy as np
import pandas as pd
import pynbody
import pytest
import unyt

import sombrero
from sombrero import InputError, Simulation, SombreroWarning


def test_gravity_takes_and_gives_quantities():
    acceleration, potential = sombrero.gravity(
        [[0, 0, 0]] * u.au, 1 * u.Msun, at=[1, 0, 0] * u.au, softening=1 * u.km
    )
    well = astropy.constants.G * u.Msun / u.au
    assert u.allclose(potential, -well, rtol=1e-5)
    assert u.allclose(acceleration[0], -well / u.au, rtol=1e-5)
    with pytest.raises(InputError, match="mass has no unit"):
        sombrero.gravity([[0, 0, 0]] * u.au, 1)


def test_a_simulation_takes_and_gives_quantities(cloud):
    position, velocity, mass = cloud
    simulation = Simulation.from_arrays(
        position * u.pc, velocity * u.m / u.s, mass * u.Msun, softening=0.1 * u.pc, dt=1e5 * u.yr
    )
    assert (simulation.units, simulation.softening, simulation.dt) == ("galactic", 1e-4, pytest.approx(0.1))
    assert u.allclose(simulation.quantity("position"), position * u.pc, atol=1e-6 * u.pc)
    assert u.allclose(simulation.quantity("G"), astropy.constants.G, rtol=1e-6)
    simulation.run(until=3e-4 * u.Gyr)
    assert u.allclose(simulation.quantity("time"), 0.3 * u.Myr)
    simulation.velocity[0] = [1, 0, 0] * u.m / u.s
    simulation.view_azimuth = np.pi * u.rad
    assert (simulation.velocity[0, 0], simulation.view_azimuth) == (0.001, 180)
    with pytest.raises(InputError, match=r"softening.*not convertible"):
        simulation.softening = 1 * u.s
    with pytest.raises((InputError, u.UnitsError)):
        simulation.position += 1 * u.pc


def test_n_body_units_refuse_quantities(ball):
    with pytest.raises(InputError, match="no physical scale"):
        ball.run(until=1 * u.Myr)
    with pytest.raises(InputError, match="no physical scale"):
        ball.quantity("mass")


@pytest.mark.parametrize("convert", [Simulation.to_pandas, Simulation.to_pynbody])
@pytest.mark.parametrize(("scene", "keys"), [("antennae", {}), ("plummer", {"G": 2}), ("sombrero-2d", {})])
def test_particles_survive_a_round_trip(convert, scene, keys):
    first = Simulation(scene, particles=600, **keys)
    first.metallicity = np.linspace(0, 0.02, 600)
    first.run(steps=1)
    second = Simulation(convert(first), external=False)
    order = np.argsort(second.id)
    assert second.columns == first.columns
    for name in first.columns:
        found, wanted = getattr(second, name)[order], getattr(first, name)
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(found, wanted, atol=1e-6 * np.abs(wanted).max())
        else:
            np.testing.assert_array_equal(found, wanted)
    for name in ("G", "time", "softening", "units", "dimensions"):
        assert getattr(second, name) == getattr(first, name)


@pytest.mark.parametrize("convert", [Simulation.to_pandas, Simulation.to_pynbody])
def test_physics_that_cannot_be_exported_is_reported(convert):
    host = {"kind": "plummer", "mass": 1e10, "radius": 2}
    first = Simulation("milky-way", particles=600, drag=0.01, softenings={"bulge": 0.3}, potential=[host])
    with pytest.raises(InputError, match="without the rigid halo"):
        Simulation(convert(first))
    second = Simulation(convert(first), external=False)
    for name in ("softenings.bulge", "drag", "potential.1.kind", "potential.1.radius"):
        assert second.settings[name] == first.settings[name]


def test_a_plain_table_needs_only_masses_and_positions():
    frame = pd.DataFrame({"mass": [1, 1], "x": [0, 1], "y": [0, 0]})
    with pytest.warns(SombreroWarning, match="at rest"):
        assert Simulation.from_pandas(frame, softening=0).energy == pytest.approx(-1)
    with pytest.raises(InputError, match="no column is named vy"):
        Simulation.from_pandas(frame.assign(vx=0))


def test_families_and_units_convert_to_and_from_pynbody(galaxy):
    snapshot = galaxy.to_pynbody()
    assert len(snapshot.dm) == np.count_nonzero(galaxy.component == "halo")
    assert snapshot["mass"].in_units("Msol").sum() == pytest.approx(galaxy.mass.sum())

    theirs = pynbody.new(dm=2, gas=1)
    theirs["pos"] = pynbody.array.SimArray(np.eye(3), "Mpc")
    theirs["vel"] = pynbody.array.SimArray(np.eye(3), "m s^-1")
    theirs["mass"] = pynbody.array.SimArray([1.0, 2, 3], "1e10 Msol")
    ours = Simulation.from_pynbody(theirs[1:])
    assert list(ours.component) == ["halo", "gas"]
    np.testing.assert_allclose(
        [ours.position.max(), ours.velocity.max(), ours.mass[0]], [1e3, 1e-3, 2e10], 1e-6
    )


@pytest.mark.parametrize("array", [unyt.unyt_array, pynbody.array.SimArray], ids=["unyt", "pynbody"])
def test_other_libraries_arrays_keep_their_units(array):
    sun, speed = ("Msun", "m/s") if array is unyt.unyt_array else ("Msol", "m s^-1")
    position, mass = array([[0.0, 0, 0], [1, 0, 0]], "Mpc"), array([1.0, 2], sun)
    simulation = Simulation.from_arrays(
        position, array(np.ones((2, 3)), speed), mass, softening=array(5.0, "pc"), dt=1
    )
    np.testing.assert_allclose(
        [simulation.position[1, 0], simulation.velocity[1, 0], simulation.mass[1], simulation.softening],
        [1000, 1e-3, 2, 0.005],
    )
    simulation.position[0] = array([1.0, 0, 0], "pc")
    simulation.run(until=array(0.002, "Gyr"))
    assert simulation.time == pytest.approx(2)
    potential = sombrero.gravity(position, mass)[1]
    assert isinstance(potential, array)
    assert float(potential[0]) == pytest.approx(-2 * 4.30092e-6 / 1000, rel=1e-5)
    with pytest.raises(InputError, match=r"softening.*not convertible"):
        simulation.softening = array(1.0, "s")
    with pytest.raises(InputError, match="in place"):
        simulation.position += position


def test_units_that_cannot_be_read_are_refused():
    class Foreign(np.ndarray):
        units = "furlong"

    with pytest.raises(InputError, match="position has the unit furlong"):
        Simulation.from_arrays(np.eye(3).view(Foreign), 0, 1)
    with pytest.raises(InputError, match="some of its numbers have a unit"):
        sombrero.gravity([[1 * u.pc, 2, 0]], 1 * u.Msun)
    with pytest.raises(InputError, match="comoving"):
        sombrero.gravity(*(cosmic_snapshot()[name] for name in ("pos", "mass")))


def test_a_table_is_read_as_its_csv_is(cloud):
    position, velocity, mass = cloud
    names = ["mass_msun", "X [pc]", "Y [pc]", "Z [kpc]", "vx_kms", "vy_kms", "vz_kms"]
    frame = pd.DataFrame(np.c_[mass, position, velocity], columns=names)
    frame = frame.assign(ParticleID=np.arange(len(frame))[::-1], Component="Disk")
    frame.to_csv("table.csv", index=False)
    ours, files = Simulation(frame), Simulation("table.csv")
    assert ours.G == files.G != 1
    for name in files.columns:
        np.testing.assert_array_equal(getattr(ours, name), getattr(files, name))
    assert u.allclose(ours.quantity("mass"), mass * u.Msun, rtol=1e-3)
    unnamed = Simulation(pd.DataFrame(np.c_[position, mass]), columns="x,y,z,mass", velocity=velocity)
    np.testing.assert_allclose(unnamed.mass, mass)


def cosmic_snapshot():
    """A lattice in a box of 10 Mpc/h at redshift 1, with gas and stars, in GADGET's units."""
    snapshot = pynbody.new(dm=56, gas=4, star=4)
    snapshot.properties.update(
        a=0.5, h=0.7, omegaM0=0.3, omegaL0=0.7, boxsize=pynbody.units.Unit("10 Mpc a h^-1")
    )
    array = pynbody.array.SimArray
    snapshot["pos"] = array(2.5 * (np.indices((4, 4, 4)).reshape(3, -1).T + 0.5), "Mpc a h^-1")
    snapshot["vel"] = array(np.full((64, 3), 100.0), "km s^-1 a^1/2")
    snapshot["mass"] = array(np.full(64, 0.3 * 2.77537e11 * 1000 / 64), "Msol h^-1")
    snapshot.gas["temp"] = array(np.full(4, 100.0), "K")
    snapshot.star["metals"] = np.full(4, 0.02)
    snapshot.star["aform"] = np.full(4, 0.25)
    snapshot.dm["eps"] = array(np.full(56, 7.0), "kpc a h^-1")
    return snapshot


def test_a_pynbody_snapshot_keeps_each_familys_columns_and_its_cosmology():
    box = Simulation(cosmic_snapshot())
    assert (box.redshift, box.periodic) == pytest.approx((1, 1e4 / 0.7))
    assert box.position.min() == pytest.approx(1250 / 0.7, rel=1e-5)
    assert box.velocity[0, 0] == pytest.approx(100 * 0.5**0.5)
    gas, stars = box.component == "gas", box.component == "star"
    np.testing.assert_allclose(box.u[gas], 1.5 * 0.82544 / 1.225, rtol=0.01)
    np.testing.assert_allclose(box.birth_time[stars], 2112, rtol=0.005)  # the age at redshift 3
    np.testing.assert_array_equal(box.metallicity, np.where(stars, 0.02, np.nan))
    assert box.eps[0] == pytest.approx(10)
    assert Simulation(box.to_pynbody()).redshift == pytest.approx(1)


def test_a_part_of_a_cosmological_snapshot_is_physical_with_the_hubble_flow():
    pair = Simulation(cosmic_snapshot()[[0, 3]])  # neighbours across a face of the box
    gap = -2500 * 0.5 / 0.7
    assert (pair.redshift, pair.periodic) == (None, 0)
    assert np.diff(pair.position[:, 2]) == pytest.approx(gap, rel=1e-5)
    assert np.diff(pair.velocity[:, 2]) == pytest.approx(0.07 * np.sqrt(0.3 * 8 + 0.7) * gap, rel=1e-5)


def star(external, **keys):
    keys = {"units": "galactic", "softening": 0.01, "dt": 0.1} | keys
    return Simulation.from_arrays([[8, 1, 0.5]], [[20, 200, 30]], 1, external=external, **keys)


@pytest.mark.parametrize(
    "potential",
    [
        galpy.potential.MWPotential2014,
        galpy.potential.LogarithmicHaloPotential(normalize=1, ro=8.2, vo=240)
        + galpy.potential.DehnenBarPotential(ro=8.2, vo=240, Af=0.05),
        galpy.potential.TriaxialNFWPotential(normalize=1, b=0.8, c=0.6),
    ],
    ids=["the Milky Way", "a turning bar", "one point at a time"],
)
def test_an_orbit_in_a_galpy_potential_matches_galpy(potential):
    simulation = star(potential)
    simulation.run(until=50)
    scale = galpy.util.conversion.get_physical(potential)
    radius, angle = np.hypot(8, 1), np.arctan2(1, 8)
    speeds = np.array([20 * 8 + 200, 200 * 8 - 20, 30 * radius]) / radius / scale["vo"]
    orbit = galpy.orbit.Orbit(
        [radius / scale["ro"], *speeds[:2], 0.5 / scale["ro"], speeds[2], angle], **scale
    )
    orbit.integrate(np.linspace(0, 50, 11) * u.Myr, potential, method="dop853")
    wanted = [axis(50 * u.Myr, quantity=False) for axis in (orbit.x, orbit.y, orbit.z)]
    np.testing.assert_allclose(simulation.position[0], wanted, atol=2e-3)


def plummer(position):
    inverse = ((position**2).sum(axis=1) + 4) ** -0.5
    well = -4.300917270e-6 * 1e11 * inverse
    return position * (well * inverse**2)[:, None], well


@pytest.mark.parametrize("stepping", ["fixed", "individual"])
@pytest.mark.parametrize(
    "external",
    [plummer, gala.potential.PlummerPotential(1e11, 2, units=gala.units.galactic)],
    ids=["own", "gala"],
)
def test_a_field_acts_as_the_built_in_one(external, stepping):
    built_in = star(
        None, potential=sombrero.Potential(kind="plummer", mass=1e11, radius=2), stepping=stepping
    )
    supplied = star(external, stepping=stepping)
    for simulation in (built_in, supplied):
        simulation.run(until=20)
    np.testing.assert_allclose(supplied.position, built_in.position, atol=1e-4)
    assert supplied.energy == pytest.approx(built_in.energy, rel=1e-5)


def test_a_function_may_take_the_time_and_leave_out_the_potential():
    simulation = star(lambda position, time: np.tile([time, 0, 0], (len(position), 1)), units="n-body")
    simulation.run(until=2)
    assert simulation.velocity[0, 0] == pytest.approx(22)
    with pytest.warns(SombreroWarning, match="leaves out the external field"):
        assert simulation.energy > 0


def test_a_saved_run_resumes_exactly_once_it_has_its_field_again():
    simulation = star(plummer)
    simulation.run(steps=3)
    with pytest.warns(SombreroWarning, match="no file can hold"):
        simulation.save("run.hdf5")
    lacking = Simulation("run.hdf5")
    lacking.save("again.hdf5")
    for refused in (lacking, lacking.copy(), Simulation("again.hdf5")):
        with pytest.raises(InputError, match=r"external field plummer.*external=False"):
            refused.run(steps=1)
    Simulation("run.hdf5", external=False).run(steps=1)
    twins = [simulation.copy(), Simulation("run.hdf5", external=plummer)]
    simulation.run(steps=3)
    for twin in twins:
        twin.run(steps=3)
        np.testing.assert_array_equal(twin.position, simulation.position)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (lambda simulation, position: 1 / 0, ZeroDivisionError),
        (lambda simulation, position: position[:, 0], InputError),
        (lambda simulation, position: position * np.nan, InputError),
        (lambda simulation, position: None, InputError),
        (lambda simulation, position: simulation.run(steps=1), sombrero.Failure),
    ],
)
def test_a_faulty_field_leaves_the_run_usable(fault, kind):
    simulation = star(lambda position, t: plummer(position) if t < 0.45 else fault(simulation, position))
    with pytest.raises(kind):
        simulation.run(steps=10)
    assert simulation.steps == 4
    simulation.external = plummer
    simulation.run(steps=1)


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"device": "gpu"}, "GPU"), ({"periodic": 100}, "periodic"), ({"integrator": "hermite"}, "hermite")],
)
def test_settings_incompatible_with_a_field_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        star(plummer, **keys)
