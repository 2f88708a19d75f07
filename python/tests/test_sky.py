from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from astropy import coordinates as ac
from astropy import units as u
from astropy.table import MaskedColumn, QTable, Table

import sombrero

NAMES = ("ra", "dec", "distance", "pmra", "pmdec", "radial_velocity")
HOST = {"potential_kind": "mw2014"}


@pytest.fixture
def sky():
    random = np.random.default_rng(4)
    where = [random.uniform(*limits, 40) for limits in ((0, 360), (-89, 89), (0.1, 30))]
    return dict(zip(NAMES, [*where, *random.normal(0, 5, (3, 40))], strict=True))


@pytest.fixture
def stars(sky):
    return ac.SkyCoord(
        sky["ra"] * u.deg,
        sky["dec"] * u.deg,
        sky["distance"] * u.kpc,
        pm_ra_cosdec=sky["pmra"] * u.mas / u.yr,
        pm_dec=sky["pmdec"] * u.mas / u.yr,
        radial_velocity=sky["radial_velocity"] * u.km / u.s,
    )


def assert_same_sky(got, wanted):
    for name in NAMES:
        np.testing.assert_allclose(got[name], wanted[name], atol=2e-3, err_msg=name)


@pytest.mark.parametrize("moved", [False, True])
def test_the_frame_is_astropys(sky, stars, moved):
    keys = {"sun_distance": 8.3 * u.kpc, "sun_height": 27 * u.pc, "sun_velocity": [11.1, 232.24, 7.25]}
    with ac.galactocentric_frame_defaults.set("pre-v4.0" if moved else "v4.0"):
        wanted = stars.transform_to(ac.Galactocentric())
    keys = keys if moved else {}
    position, velocity = sombrero.from_sky(**sky, **keys)
    np.testing.assert_allclose(position, wanted.cartesian.xyz.to_value(u.kpc).T, atol=1e-10)
    np.testing.assert_allclose(velocity, wanted.velocity.d_xyz.to_value(u.km / u.s).T, atol=1e-8)
    back = sombrero.to_sky(position.reshape(4, 10, 3), velocity.reshape(4, 10, 3), **keys)
    assert_same_sky(back, {name: sky[name].reshape(4, 10) for name in NAMES})
    np.testing.assert_allclose(sombrero.Simulation(stars, **HOST, **keys).position, position, atol=1e-5)


@pytest.mark.parametrize("frame", ["icrs", "galactic", "fk5", "galactocentric", "supergalactic"])
def test_a_coordinate_in_any_frame_comes_back(sky, stars, frame):
    given = stars.transform_to(frame)
    for coordinate in (given, given.frame):
        simulation = sombrero.Simulation(coordinate, **HOST)
        assert_same_sky(simulation.sky(), sky)
    assert set(simulation.component) == {"tracer"}
    assert not simulation.mass.any()
    assert simulation.sky_coord().separation_3d(stars).max() < 0.01 * u.pc
    np.testing.assert_allclose(simulation.sky_coord().pm_dec.value, sky["pmdec"], atol=1e-3)
    np.testing.assert_allclose(sombrero.from_sky(given)[1], sombrero.from_sky(**sky)[1], atol=1e-3)


def test_what_a_coordinate_lacks_is_refused_or_given(sky, stars):
    motion = {"pm_ra_cosdec": stars.pm_ra_cosdec, "pm_dec": stars.pm_dec}
    partial = ac.SkyCoord(stars.ra, stars.dec, stars.distance, **motion)
    for coordinate in (partial, partial.galactic):
        with pytest.raises(sombrero.InputError, match=r"catalogue\.radial_velocity"):
            sombrero.Simulation(coordinate, **HOST)
    with pytest.raises(sombrero.InputError, match="distance"):
        sombrero.Simulation(ac.SkyCoord(stars.ra, stars.dec), **HOST)
    with pytest.raises(sombrero.InputError, match="radial_velocity is missing"):
        sombrero.from_sky(partial)
    filled = sombrero.Simulation(partial, catalogue_radial_velocity=7 * u.km / u.s, **HOST)
    assert_same_sky(filled.sky(), sky | {"radial_velocity": 7})
    whole = sombrero.Simulation.from_sky(partial, radial_velocity=sky["radial_velocity"], **HOST)
    assert_same_sky(whole.sky(), sky)
    one = sombrero.Simulation(stars[3], mass=2 * u.Msun, id=9, **HOST)
    assert (one.mass.tolist(), one.id.tolist(), one.component.tolist()) == ([2], [9], ["star"])


def test_tables_of_the_archive_open_with_exact_ids(sky):
    ids = 5853498713190525697 + np.arange(40)
    table = Table({"SOURCE_ID": ids, "ra": sky["ra"] * u.deg, "dec": sky["dec"] * u.deg})
    table["parallax"] = (1 / sky["distance"] * u.mas).to(u.arcsec)
    table["pmra"], table["pmdec"] = sky["pmra"] * u.mas / u.yr, sky["pmdec"] * u.mas / u.yr
    table["radial_velocity"] = MaskedColumn(sky["radial_velocity"], mask=ids % 2, unit=u.km / u.s)
    table.write("gaia.ecsv")
    frame = table.to_pandas().rename(columns={"parallax": "parallax_arcsec"})
    frame.to_csv("gaia.csv")
    for given in (table, QTable(table), frame, frame.convert_dtypes(), "gaia.ecsv", "gaia.csv"):
        with pytest.raises(sombrero.InputError, match="20 of 40 rows have no radial_velocity"):
            sombrero.Simulation(given, **HOST)
        simulation = sombrero.Simulation(given, catalogue_skip_incomplete=True, **HOST)
        assert simulation.id.tolist() == ids[1::2].tolist()
        assert_same_sky(simulation.sky(), {name: sky[name][1::2] for name in NAMES})
    speeds = QTable(table)["radial_velocity"]
    masked = sombrero.Simulation.from_sky(
        **sky | {"radial_velocity": speeds}, catalogue_skip_incomplete=True, **HOST
    )
    assert len(masked) == 20


def test_tables_gain_the_sky(sky):
    simulation = sombrero.Simulation.from_sky(**sky, **HOST)
    simulation.save("sky.csv", sky=True)
    assert_same_sky(pd.read_csv("sky.csv", comment="#"), sky)
    assert_same_sky(sombrero.Simulation(simulation.to_pandas(sky=True), **HOST).sky(), sky)
    with pytest.raises(sombrero.InputError, match="only a table"):
        simulation.save("sky.hdf5", sky=True)
    with pytest.raises(sombrero.InputError, match="n-body"):
        sombrero.Simulation("figure-eight").sky()
    with pytest.raises(sombrero.InputError, match="only the Sun's keys"):
        simulation.sky(dt=1)


def test_columns_need_no_astropy(script):
    text = """
import sys
sys.modules["astropy"] = None
import sombrero
star = sombrero.Simulation.from_sky(120, 30, None, 3, -4, 50, parallax=0.5, potential_kind="mw2014")
print(round(star.sky()["distance"][0], 4))
"""
    assert script(text).strip() == "2.0"


def test_python_and_render_draw_the_same_sky(command):
    simulation = sombrero.Simulation("milky-way", particles=3000, view_from_sun="equatorial", view_zoom=1.5)
    simulation.save("run.hdf5")
    simulation.save_picture("python.png", (320, 180))
    command("render", "run.hdf5", "--size", "320x180", "--output", "command.png")
    assert Path("python.png").read_bytes() == Path("command.png").read_bytes()
    outside = {"size": (128, 128), "from_sun": "off", "style": "points"}
    turned = np.rot90(simulation.picture(**outside)).astype(int)
    assert np.abs(simulation.picture(roll=90, **outside) - turned).mean() < 0.5
