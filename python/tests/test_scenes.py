import inspect
from pathlib import Path

import numpy as np
import pytest
import tomllib

import sombrero
from sombrero import Body, Bulge, Disc, Galaxy, Halo, InputError, Potential, Simulation


def test_every_key_of_the_program_is_a_keyword_with_its_help(command):
    parameters = inspect.signature(Simulation).parameters
    listed = command("keys")["keys"]
    assert [row["key"] for row in listed] == list(sombrero.keys())
    for row in listed:
        assert sombrero.keys()[row["key"]].keyword in parameters
        assert row["help"] in Simulation.__doc__
    assert "Surface density falls" in Disc.__doc__
    assert list(sombrero.presets()) == [row["name"] for row in command("presets")["presets"]]


@pytest.mark.parametrize(
    "keys",
    [
        {"galaxy_2_disc_scale_length": 2.5},
        {"galaxy__2__disc__scale_length": np.float32(2.5)},
        {"galaxy.2.disc.scale_length": "2.5"},
        {"galaxy": {2: {"disc": {"scale_length": 2.5}}}},
    ],
)
def test_keys_have_several_spellings(keys):
    simulation = Simulation("antennae", particles=500, **keys)
    assert simulation.galaxy_2_disc_scale_length == simulation.settings["galaxy.2.disc.scale_length"] == 2.5
    assert simulation.galaxy_disc_scale_length != 2.5


def test_a_preset_its_file_and_its_dict_give_the_same_particles():
    preset = Simulation("antennae", particles=800)
    Path("scene.toml").write_text(preset.scene_text())
    for scene in (Path("scene.toml"), tomllib.loads(preset.scene_text())):
        np.testing.assert_array_equal(Simulation(scene).velocity, preset.velocity)


def test_objects_make_a_scene():
    spiral = Galaxy(disc=Disc(mass=5e10), halo=Halo(mass=5e11, mode="rigid"), inclination=30)
    elliptical = Galaxy(bulge=Bulge(mass=2e10))
    elliptical.bulge.radius = 2
    pair = Simulation([spiral, elliptical], particles=1000, orbit={"pericentre": 10, "model": "extended"})
    assert set(pair.galaxy) == {0, 1}
    assert pair.mass[pair.component == "disc"].sum() == pytest.approx(5e10)
    assert pair.galaxy_2_bulge_radius == 2
    orbit = Simulation(Body(mass=0, position=(8, 0, 0)), Potential(kind="mw2014"), softening=0.1)
    assert orbit.acceleration[0, 0] == pytest.approx(-(220**2) / 8, rel=1e-3)
    with pytest.raises(InputError, match=r"nearest is 'galaxy\.1\.disc\.mass'"):
        Disc(masss=1)


@pytest.mark.parametrize(
    ("scene", "keys", "message"),
    [
        ("antenae", {}, "nearest preset is antennae"),
        ("a\0b", {}, "file's name"),
        (7, {}, "a scene is"),
        (np.zeros((4, 3)), {}, "from_arrays"),
        (Disc(mass=1), {}, "Galaxy, Body and Potential"),
        ({"format_version": 99}, {}, "newer"),
        ({"galaxy": 3}, {}, "dict of its keys"),
        ({}, {}, "the scene"),
        ("plummer", {"particls": 5}, "nearest is 'particles'"),
        ("plummer", {"particles": 2.5}, "whole number"),
        ("plummer", {"particles": 10**400}, "whole number"),
        ("plummer", {"particles": 2e9}, "memory"),
        ("plummer", {"galaxy_3_disc_mass": 1}, "unknown key"),
        ("plummer", {"field": [1, 2, 3, 4]}, r"\[x, y, z\]"),
        ("plummer", {"method": "\udcff"}, "one of"),
        ("plummer", {"potential": lambda position: position}, "external="),
    ],
)
def test_errors_name_the_bad_scene(scene, keys, message):
    with pytest.raises(InputError, match=message):
        Simulation(scene, **keys)


def test_keys_that_would_have_no_effect_are_refused(ball, cloud):
    with pytest.raises(InputError, match="has its own"):
        Simulation.from_arrays(*cloud, galaxy_disc_mass=1)
    with pytest.raises(InputError, match="make a new Simulation"):
        ball.seed = 3
    with pytest.raises(InputError, match="nearest is 'softening'"):
        ball.sofening = 3
    with pytest.raises(InputError, match="theta must be"):
        ball.set(dt=1, theta=-1)
    with pytest.raises(AttributeError):
        ball.energy = 1
    assert ball.dt == 0.02


def test_settings_change_the_physics_during_a_run(ball):
    own = ball.acceleration.copy()
    ball.G = 2
    np.testing.assert_allclose(ball.acceleration, 2 * own, atol=1e-5)
    ball.set(G=0, field=(0, 0, 1), dt=0.1)
    rising = ball.velocity[:, 2]
    ball.run(steps=10)
    np.testing.assert_allclose(ball.velocity[:, 2] - rising, 1, rtol=1e-5)


def test_arrays_have_g_of_1_and_what_was_fitted_is_noted(cloud):
    simulation = Simulation.from_arrays(*cloud, time=3)
    assert (simulation.G, simulation.time, simulation.units) == (1, 3, "n-body")
    assert any(note.startswith(f"softening = {simulation.softening:g}") for note in simulation.notes)
    assert Simulation.from_arrays(*cloud, units="gadget").G == 43007.1
    flat = Simulation.from_arrays(cloud[0][:, :2], 0, 1)
    assert flat.dimensions == 2
    np.testing.assert_allclose(flat.position[:, :2], cloud[0][:, :2], atol=1e-6)


def test_an_edit_converts_a_halo_here_and_on_the_command_line(command, tmp_path):
    simulation = Simulation("sombrero-3d", particles=200, galaxy_halo_mass=2e12)
    simulation.save(tmp_path / "python.hdf5")
    words = ["--particles", 200, "--set", "galaxy.halo.mass=2e12"]
    command("convert", "sombrero-3d", "command.hdf5", *words)
    for name in ("python.hdf5", "command.hdf5"):
        opened = Simulation(name)
        assert (opened.galaxy_halo_mass, opened.galaxy_halo_speed) == (2e12, 0)
