"""Starting from today, and sprayed streams against gala's."""

import astropy.units as u
import gala.dynamics as gd
import gala.potential as gp
import numpy as np
import pytest
from astropy.coordinates import Galactocentric, SkyCoord
from gala.units import galactic

import sombrero

TODAY = SkyCoord(
    229.019 * u.deg,
    -0.121 * u.deg,
    21.94 * u.kpc,
    pm_ra_cosdec=-2.730 * u.mas / u.yr,
    pm_dec=-2.654 * u.mas / u.yr,
    radial_velocity=-58.61 * u.km / u.s,
)
MASS, RADIUS, AGE = 2e4, 0.01, 1500


def shape_of(stream):
    """The quartiles along the stream, and its track and width in three other coordinates."""
    along = stream.ra.deg - TODAY.ra.deg
    inner = np.abs(along) < np.percentile(np.abs(along), 90)
    tracks, widths = [], []
    for values in (stream.dec.deg, stream.distance.kpc, stream.radial_velocity.to_value(u.km / u.s)):
        track = np.polynomial.Polynomial.fit(along[inner], values[inner], 3)
        tracks.append(track(np.array([-2, 0, 2])))
        widths.append(np.median(np.abs(values - track(along))[inner]))
    return np.percentile(along, [25, 75]), np.array(tracks), np.array(widths)


@pytest.mark.parametrize("prescription", ["chen", "fardal"])
def test_a_sprayed_stream_has_the_shape_of_galas(prescription):
    cluster = sombrero.Galaxy(
        sky=TODAY,
        bulge=sombrero.Bulge(profile="plummer", mass=MASS, radius=RADIUS),
        stream={"model": "spray", "prescription": prescription, "duration": AGE},
    )
    simulation = sombrero.Simulation([cluster, sombrero.Potential(kind="mw2014")], age=AGE, particles=3000)
    simulation.run(until=0)

    random = np.random.RandomState(1)
    generator = gd.MockStreamGenerator(
        gd.ChenStreamDF(random_state=random)
        if prescription == "chen"
        else gd.FardalStreamDF(gala_modified=False, random_state=random),
        gp.Hamiltonian(gp.BovyMWPotential2014()),
        progenitor_potential=gp.PlummerPotential(MASS, RADIUS, units=galactic),
    )
    place = gd.PhaseSpacePosition(TODAY.transform_to(Galactocentric()).data)
    theirs = generator.run(place, MASS * u.Msun, dt=-1, n_steps=AGE)[0].to_coord_frame(TODAY.frame)

    (ends, tracks, widths), (their_ends, their_tracks, their_widths) = map(
        shape_of, (simulation.sky_coord(), theirs)
    )
    print(ends, their_ends, widths / their_widths, (tracks - their_tracks) / their_widths[:, None])
    np.testing.assert_allclose(ends, their_ends, rtol=0.1)
    np.testing.assert_allclose(widths, their_widths, rtol=0.12)
    assert (np.abs(tracks - their_tracks) < 0.5 * their_widths[:, None]).all()


def test_a_body_given_in_any_frame_arrives_at_its_place_on_the_sky():
    parts = [sombrero.Body(mass=0, sky=TODAY.galactic), sombrero.Potential(kind="mw2014")]
    simulation = sombrero.Simulation(parts, age=3 * u.Gyr)
    assert simulation.time == -3000
    simulation.run(until=0)
    assert simulation.sky_coord().separation_3d(TODAY)[0] < 0.1 * u.pc


def test_a_place_on_the_sky_must_be_one_whole_point():
    with pytest.raises(sombrero.InputError, match="lacks"):
        sombrero.Body(sky=SkyCoord(10 * u.deg, 20 * u.deg))
    with pytest.raises(sombrero.InputError, match="one"):
        sombrero.Body(sky=TODAY.reshape(1)[[0, 0]])


def test_a_copy_of_a_run_is_not_rewound_again():
    simulation = sombrero.Simulation("sagittarius", particles=200)
    simulation.run(steps=3)
    twin = simulation.copy()
    for run in (simulation, twin):
        run.run(steps=3)
    assert twin.time == simulation.time
    np.testing.assert_array_equal(twin.position, simulation.position)
