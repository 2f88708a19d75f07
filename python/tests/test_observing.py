"""Mock observations, checked with astropy."""

import numpy as np
import pytest
from astropy import units as u
from astropy.coordinates import SkyCoord
from astropy.io import fits
from astropy.wcs import WCS

import sombrero

ARCSECOND = np.radians(1 / 3600)


@pytest.fixture(scope="module")
def spiral():
    galaxy = sombrero.Galaxy(
        disc=sombrero.Disc(mass=4e10),
        gas=sombrero.GasDisc(mass=5e9),
        halo=sombrero.Halo(mass=5e11, mode="rigid"),
        inclination=70,
        node=25,
        position=[40, -20, 10],
        velocity=[300, 100, -200],
    )
    return sombrero.Simulation(galaxy, particles=4000, gas_model="galactic", dt=1, softening=0.3)


def one_star(position=(0, 0, 0), velocity=(0, 0, 0), mass=1e6, **columns):
    """With the keywords that look down on the origin from 1 Mpc."""
    star = sombrero.Simulation.from_arrays(
        [position], [velocity], [mass], units="galactic", softening=0.1, dt=1, **columns
    )
    return star, {"elevation": 90, "azimuth": 0, "offset": -np.array(position, float), "distance": 1000}


def moments(image):
    y, x = np.indices(image.shape)
    mean = [np.average(axis, weights=image) for axis in (x, y)]
    return *mean, np.average((x - mean[0]) ** 2, weights=image)


@pytest.mark.parametrize("psf", [0, 12, 25, 90])
def test_mass_light_and_star_formation_are_conserved(spiral, psf):
    keys = {"inclination": 50, "distance": 30 * u.Mpc, "pixel": 12, "size": (150, 120), "age": 1000}
    seen = spiral.observe(psf=psf, **keys)
    area = (12 * ARCSECOND * 30e6) ** 2
    cube = seen["gas_cube"]
    assert seen["stellar_mass"].data.sum() * area == pytest.approx(4e10, rel=1e-6)
    assert seen["gas"].data.sum() * area == pytest.approx(5e9, rel=1e-4)
    np.testing.assert_allclose(
        cube.data.sum(0) * cube.header["CDELT3"], seen["gas"].data, rtol=1e-9, atol=1e-14
    )
    rate = spiral.diagnostics().star_formation_rate
    assert rate > 0
    assert seen["sfr"].data.sum() * area / 1e6 == pytest.approx(rate, rel=1e-5)
    assert seen["stellar_counts"].data.sum() + seen["gas_counts"].data.sum() == len(spiral.mass)
    # At 1 Gyr, a third of the initial mass is lost, and each solar mass formed has M_V = 4.68.
    magnitude = 4.68 - 2.5 * np.log10(4e10 / 0.6714) + 5 * np.log10(3e6)
    assert seen["V"].header["MAGZERO"] - 2.5 * np.log10(seen["V"].data.sum()) == pytest.approx(
        magnitude, abs=0.002
    )


def test_the_cubes_hold_the_flux_and_the_velocities_of_the_maps(spiral):
    names = ["hi_cube", "stellar_cube", "V", "gas_velocity", "gas_dispersion", "gas"]
    seen = spiral.observe(
        names,
        (96, 96),
        inclination=60,
        distance=2e4,
        pixel=20,
        beam=1 * u.arcmin,
        channel=5,
        systemic_velocity=1500,
    )
    assert list(seen) == names
    np.testing.assert_allclose(seen["stellar_cube"].data.sum(0), seen["V"].data, rtol=1e-9)
    cube, velocities = seen["hi_cube"].data, seen["hi_cube"].velocities
    pixels_in_beam = np.pi / (4 * np.log(2)) * 3**2
    assert 2.356e5 * 20**2 * cube.sum() * 5 / pixels_in_beam == pytest.approx(0.76 * 5e9, rel=1e-3)
    bright = seen["gas"].data > 0.1 * seen["gas"].data.max()
    spectra = cube[:, bright] / cube[:, bright].sum(0)
    mean = velocities @ spectra
    np.testing.assert_allclose(mean, seen["gas_velocity"].data[bright], atol=0.1)
    np.testing.assert_allclose(
        np.sqrt(velocities**2 @ spectra - mean**2), seen["gas_dispersion"].data[bright], rtol=0.02
    )


@pytest.mark.parametrize(("angle", "dec"), [(0, 0), (60, -70), (250, 90)])
def test_astropy_finds_the_receding_side_at_the_position_angle(spiral, angle, dec):
    spiral.save_observation(
        "seen.fits", size=(80, 64), inclination=60, position_angle=angle, ra=359.9, dec=dec, pixel=20
    )
    with fits.open("seen.fits") as file:
        file.verify("exception")
        for hdu in file:
            u.Unit(hdu.header["BUNIT"], format="fits")
        sky, cube = WCS(file[0].header), WCS(file["gas_cube"].header)
        mass, velocity = file["stellar_mass"].data, np.nan_to_num(file["stellar_velocity"].data)
        assert file[0].name == "B"
    middle = sky.pixel_to_world(39.5, 31.5)
    assert middle.separation(SkyCoord(359.9 * u.deg, dec * u.deg)) < 1e-6 * u.arcsec
    x, y, _ = moments(mass * np.maximum(velocity, 0))
    turn = np.degrees(np.arctan2(39.5 - x, y - 31.5))
    assert abs((turn - angle + 180) % 360 - 180) < 4
    if dec < 90:
        assert middle.position_angle(sky.pixel_to_world(x, y)).deg == pytest.approx(turn % 360, abs=1e-3)
    assert abs(np.average(velocity, weights=mass)) < 10
    steps = cube.spectral.pixel_to_world([0, 1]).to_value(u.km / u.s)
    assert steps[1] - steps[0] == pytest.approx(10)


def test_the_projected_rotation_goes_as_the_sine_of_the_inclination(spiral):
    def amplitude(inclination):
        seen = spiral.observe(["gas", "gas_velocity"], (64, 64), inclination=inclination, pixel=30, psf=0)
        return np.sqrt(np.average(np.nan_to_num(seen["gas_velocity"].data) ** 2, weights=seen["gas"].data))

    assert amplitude(30) / amplitude(45) == pytest.approx(np.sqrt(0.5), rel=0.03)
    assert amplitude(0) < 0.1 * amplitude(45)


@pytest.mark.parametrize("psf", [1.7, 2, 9])
def test_a_star_has_its_place_its_velocity_and_the_width_of_the_psf(psf):
    star, view = one_star((10.3e3 * ARCSECOND, 4.1e3 * ARCSECOND, 0), (0, 0, -70))
    seen = star.observe(["K", "stellar_velocity"], (64, 64), pixel=1, psf=psf, **view)
    x, y, variance = moments(seen["K"].data)
    assert (x, y) == pytest.approx((31.5 + 10.3, 31.5 + 4.1), abs=1e-3)
    assert variance == pytest.approx(psf**2 / (8 * np.log(2)) + 1 / 12, rel=3e-3)
    assert np.nanmean(seen["stellar_velocity"].data) == pytest.approx(70)
    place = seen["K"].wcs.pixel_to_world(x, y)
    assert (place.ra.arcsec - 180 * 3600, place.dec.arcsec) == pytest.approx((-10.3, 4.1), abs=1e-3)
    assert seen["K"].extent == pytest.approx((32, -32, -32, 32))


def test_stars_fade_and_redden_as_pynbodys_tables_say():
    from pynbody.analysis.luminosity import get_current_ssp_table

    for age, metallicity in [(100, 0.0147), (700, 0.005), (3000, 0.0147), (12000, 0.002)]:
        star, view = one_star(birth_time=[-age], metallicity=[metallicity])
        for band, image in star.observe(list("UBVRIJHK"), (16, 16), pixel=1, **view).items():
            magnitude = image.header["MAGZERO"] - 2.5 * np.log10(image.data.sum() / 1e6) - 25
            wanted = get_current_ssp_table().interpolate(np.log10([1e6 * age]), np.log10([metallicity]), band)
            assert magnitude == pytest.approx(wanted[0], abs=0.15)


def test_a_single_star_has_its_own_light_and_a_remnant_has_none():
    def magnitudes(mass, initial_mass):
        columns = {"birth_time": [0], "initial_mass": [initial_mass], "radius": [1e-11], "mass_loss": False}
        star, view = one_star(mass=mass, **columns)
        seen = star.observe(["V", "K"], (16, 16), pixel=1, **view).values()
        with np.errstate(divide="ignore"):
            return [image.header["MAGZERO"] - 2.5 * np.log10(image.data.sum()) - 25 for image in seen]

    # The Sun has 4.81 and 3.27, and began with 70% of its present luminosity.
    assert magnitudes(1, 1) == pytest.approx([5.20, 3.66], abs=0.1)
    assert magnitudes(0.7, 3) == [np.inf, np.inf]


def test_the_command_gives_the_same_bytes_on_any_number_of_threads(spiral, command):
    spiral.save("run.hdf5")
    options = ["--inclination", 40, "--size", "48x32", "--images", "gas_cube, V"]
    for threads in (1, 3):
        report = command("observe", "run.hdf5", *options, "--threads", threads, "--output", f"{threads}.fits")
    assert report["images"] == ["gas_cube", "V"]
    assert fits.FITSDiff("1.fits", "3.fits").identical
    cube = spiral.observe("gas_cube", (48, 32), inclination=40, pixel=report["pixel"])["gas_cube"]
    np.testing.assert_allclose(fits.getdata("1.fits"), cube.data, rtol=1e-4, atol=1e-8)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"distance": 0}, "distance must be"),
        ({"distance": 10}, "greater distance, in kpc"),
        ({"distance": 3 * u.s}, "distance"),
        ({"dec": 91}, "dec must be"),
        ({"inclination": np.nan}, "inclination must be"),
        ({"inclination": 10, "galaxy": 1}, "column galaxy"),
        ({"galaxy": 1}, "give inclination"),
        ({"psf": -1}, "psf must be"),
        ({"beam": 1e5}, "beam is 100000"),
        ({"pixel": 1e4}, "smaller pixel"),
        ({"channel": 1e-4}, "wider channel"),
        ({"images": "B,Q"}, "there is no 'Q'"),
        ({"images": "hi_cube", "beam": 0}, "beam must be at least"),
        ({"images": "gas", "show_gas": False}, "gas needs gas"),
        ({"size": (8, 8)}, "width"),
    ],
)
def test_bad_values_are_refused_by_name(spiral, keys, message):
    with pytest.raises(sombrero.InputError, match=message):
        spiral.observe(**keys)


def test_it_needs_units_and_warns_of_what_is_missed(spiral):
    with pytest.raises(sombrero.InputError, match="physical units"):
        sombrero.Simulation("plummer", particles=100).observe()
    with pytest.warns(sombrero.SombreroWarning, match="outside the channels"):
        spiral.observe("gas_cube", (16, 16), inclination=60, channel=5, channels=4)
    with pytest.warns(sombrero.SombreroWarning, match="no star particle"):
        spiral.observe("V", (16, 16), offset=[0, 0, 1e3], pixel=1)
