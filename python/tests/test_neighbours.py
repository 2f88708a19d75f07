import astropy.constants
import astropy.units as u
import gala.potential
import galpy.orbit
import galpy.potential
import numpy as np
import pandas as pd
import pynbody
import pytest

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
@pytest.mark.filterwarnings("ignore:these particles come without")
def test_particles_come_back_whole(convert, scene, keys):
    first = Simulation(scene, particles=600, **keys)
    first.metallicity = np.linspace(0, 0.02, 600)
    first.run(steps=1)
    second = Simulation(convert(first))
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
def test_what_cannot_travel_with_the_particles_is_named(convert):
    first = Simulation("milky-way", particles=600, drag=0.01, softenings={"bulge": 0.3})
    with pytest.warns(SombreroWarning, match="without the rigid halo and the drag"):
        second = Simulation(convert(first))
    assert second.settings["softenings.bulge"] == 0.3


def test_a_plain_table_needs_only_masses_and_positions():
    frame = pd.DataFrame({"mass": [1, 1], "x": [0, 1], "y": [0, 0]})
    with pytest.warns(SombreroWarning, match="at rest"):
        assert Simulation.from_pandas(frame, softening=0).energy == pytest.approx(-1)
    with pytest.raises(InputError, match="no column 'vy'"):
        Simulation.from_pandas(frame.assign(vx=0))


def test_pynbody_sees_families_and_units_and_ours_follow_its(galaxy):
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
def test_an_orbit_in_a_galpy_potential_is_galpys(potential):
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


def test_a_saved_run_goes_on_exactly_once_it_has_its_field_again():
    simulation = star(plummer)
    simulation.run(steps=3)
    with pytest.warns(SombreroWarning, match="no file can hold"):
        simulation.save("run.hdf5")
    with pytest.warns(SombreroWarning, match="external field plummer"):
        Simulation("run.hdf5")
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
def test_a_faulty_field_leaves_the_run_whole(fault, kind):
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
def test_what_cannot_have_a_field_is_refused_by_name(keys, message):
    with pytest.raises(InputError, match=message):
        star(plummer, **keys)
