"""Whole orbits, and the hosts as potentials of galpy and gala."""

import galpy.potential
import numpy as np
import pytest
from astropy import units as u
from galpy.actionAngle import actionAngleStaeckel
from galpy.orbit import Orbit

from sombrero import InputError, Simulation

POSITION = np.array([[8.0, 0, 0.5], [3, -12, 7], [-1, 0.4, -0.2]])
VELOCITY = np.array([[30.0, 200, 40], [90, 60, -50], [20, -150, 60]])
TURNED = {"inclination": 35, "node": 70, "angle": 20, "position": [1, -2, 0.5]}
SHAPES = [
    {"kind": "mw2014"},
    {"kind": "point", "mass": 1e9, "position": [1, 2, 3]},
    {"kind": "plummer", "mass": 1e10, "radius": 2},
    {"kind": "hernquist", "mass": 1e10, "radius": 2},
    {"kind": "nfw", "mass": 5e11, "radius": 16},
    {"kind": "logarithmic", "speed": 200, "radius": 2, "axis_ratio": 0.8, "axis_ratio_y": 0.9} | TURNED,
    {"kind": "miyamoto-nagai", "mass": 5e10, "radius": 3, "height": 0.3, "inclination": 120, "node": 10},
    {"kind": "power-law", "mass": 5e9, "radius": 1.9, "slope": 1.2},
    {"kind": "bar", "mass": 1e10, "radius": 0.8, "height": 0.4, "length": 3} | TURNED,
]
ONLY_GALPY = [
    ({"kind": "plummer", "mass": 1e10, "radius": 2, "axis_ratio": 0.7}, "axis_ratio"),
    ({"kind": "bar", "mass": 1e10, "pattern_speed": 40} | TURNED, "pattern_speed"),
    ({"kind": "nfw", "mass": 5e11, "growth_time": 90, "growth_start": 10, "growth_from": 0.3}, "growth_time"),
]
ONLY_GALA = [
    ({"kind": "nfw", "mass": 5e11, "radius": 16, "axis_ratio": 0.8, "axis_ratio_y": 1.2}, "axis_ratio")
]


def tracers(*potential, **keys):
    keys.setdefault("units", "galactic")
    return Simulation.from_arrays(POSITION, VELOCITY, 0, potential=list(potential), **keys)


def test_orbits_agree_with_galpys():
    simulation = tracers({"kind": "mw2014"})
    times = np.linspace(0, 1, 100_001) * u.Gyr  # galpy takes its extremes from these samples
    ours = simulation.integrate_orbits(times[::10_000])
    assert simulation.time == 0
    assert ours.position.shape == ours.angular_momentum.shape == (3, 11, 3)

    (x, y, z), (vx, vy, vz) = POSITION.T / 8, VELOCITY.T / 220
    radius = np.hypot(x, y)
    start = np.c_[radius, (x * vx + y * vy) / radius, (x * vy - y * vx) / radius, z, vz, np.arctan2(y, x)]
    theirs = Orbit(start)
    clock = (times * 220 * u.km / u.s / (8 * u.kpc)).to_value("")
    theirs.integrate(clock, galpy.potential.MWPotential2014, method="dop853_c", progressbar=False)
    assert ours.position[:, :, 2] == pytest.approx(8 * theirs.z(clock[::10_000]), abs=1e-5)
    assert ours.pericentre == pytest.approx(8 * theirs.rperi(), rel=1e-5)
    assert ours.apocentre == pytest.approx(8 * theirs.rap(), rel=1e-5)
    assert ours.z_max == pytest.approx(8 * theirs.zmax(), rel=1e-5)
    assert ours.eccentricity == pytest.approx(theirs.e(), abs=1e-5)
    assert np.ptp(ours.energy, axis=1).max() < 1e-8 * 220**2
    assert np.ptp(ours.angular_momentum[:, :, 2], axis=1).max() < 1e-8 * 8 * 220

    summary = simulation.orbits(duration=1 * u.Gyr)
    assert summary.pericentre == pytest.approx(ours.pericentre, rel=1e-9)
    assert summary.energy == pytest.approx(ours.energy[:, 0])
    simulation.run(until=1000)
    assert simulation.position == pytest.approx(ours.position[:, -1], abs=1e-6)


def test_rows_and_times_are_checked():
    simulation = tracers({"kind": "mw2014"})
    both_ways = simulation.integrate_orbits([-50, 0, 50], rows=[False, True, False])
    assert np.array_equal(both_ways.position[:, 1], POSITION[1:2])
    assert np.array_equal(simulation.integrate_orbits(-50, rows=1).position, both_ways.position[:, :1])
    assert simulation.integrate_orbits(1, rows=slice(0)).position.shape == (0, 1, 3)
    for times in ([], [np.nan], [[1, 2]], "soon", 3 * u.kpc):
        with pytest.raises(InputError, match="times"):
            simulation.integrate_orbits(times)
    with pytest.raises(InputError, match="rows"):
        simulation.integrate_orbits(1, rows=[3])
    with pytest.raises(InputError, match="potential"):
        Simulation.from_arrays(POSITION, VELOCITY, 1).integrate_orbits(1)


def test_masses_bring_the_leapfrog():
    simulation = tracers({"kind": "mw2014"})
    assert simulation.integrator == "rkn8"
    simulation.mass = 1e6
    simulation.run(steps=1)
    assert simulation.integrator == "leapfrog"


def expect_same_forces(shape, library, **keys):
    """The other library's potential comes back as an external field."""
    ours = tracers(shape, time=45, **keys)
    theirs = tracers(time=45, softening=0, external=getattr(ours, f"to_{library}")(), **keys)
    assert theirs.acceleration == pytest.approx(
        ours.acceleration, abs=1e-5 * np.abs(ours.acceleration).min(0).max()
    )


@pytest.mark.parametrize("library", ["galpy", "gala"])
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape["kind"])
def test_each_kind_converts(shape, library):
    expect_same_forces(shape, library)


@pytest.mark.parametrize("library", ["galpy", "gala"])
@pytest.mark.parametrize("keys", [{"units": "gadget"}, {"units": "n-body", "G": 2}], ids=["gadget", "n-body"])
def test_other_units_convert(keys, library):
    expect_same_forces({"kind": "hernquist", "mass": 3, "radius": 2}, library, **keys)


@pytest.mark.parametrize(
    ("shape", "key", "has", "lacks"),
    [(*case, "galpy", "gala") for case in ONLY_GALPY] + [(*case, "gala", "galpy") for case in ONLY_GALA],
)
def test_what_one_library_lacks_is_refused_by_name(shape, key, has, lacks):
    expect_same_forces(shape, has)
    with pytest.raises(InputError, match=rf"potential\.1\.{key}.*{lacks}"):
        getattr(tracers(shape), f"to_{lacks}")()


@pytest.mark.parametrize("library", ["galpy", "gala"])
def test_what_both_lack_is_refused_by_name(library):
    Simulation("plummer", particles=500).save("sphere.csv")
    for simulation, name in (
        (tracers({"kind": "mw2014", "velocity": [1, 0, 0]}), "velocity"),
        (tracers({"kind": "mw2014", "recoil": True}), "recoils"),
        (tracers({"kind": "multipole", "path": "sphere.csv", "order": 2}, units="n-body"), "multipole"),
        (tracers({"kind": "mw2014"}, field=[0, 0, 1]), "uniform field"),
    ):
        with pytest.raises(InputError, match=name):
            getattr(simulation, f"to_{library}")()


def test_galpy_finds_the_actions_of_its_own_milky_way():
    star = (1.0, 0.1, 1.1, 0.05, 0.1)
    ours, theirs = (
        actionAngleStaeckel(pot=host, delta=0.45, c=True)(*star, use_physical=False)
        for host in (tracers({"kind": "mw2014"}).to_galpy(), galpy.potential.MWPotential2014)
    )
    assert np.ravel(ours) == pytest.approx(np.ravel(theirs), rel=1e-6)
