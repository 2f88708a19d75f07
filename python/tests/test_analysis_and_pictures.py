"""Measurements, pictures and the window."""

import subprocess
import sys
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
from astropy.io import fits

import sombrero
from sombrero import InputError, Simulation


def test_diagnostics_match_sums_over_the_columns(ball):
    now = ball.diagnostics()
    assert now.kinetic_energy == pytest.approx(0.5 * ball.mass @ (ball.velocity**2).sum(axis=1))
    assert now.potential_energy == pytest.approx(0.5 * ball.mass @ ball.potential)
    np.testing.assert_allclose(now.angular_momentum, ball.mass @ np.cross(ball.position, ball.velocity))
    assert now.energy == pytest.approx(ball.energy)
    wanted = sombrero.gravity(ball.position, ball.mass, 0.1, method="direct", at=[[3, 0, 0]])
    np.testing.assert_allclose(ball.gravity_at([3, 0, 0])[0], wanted[0], atol=1e-6)


def test_a_plummer_sphere_matches_its_analytic_profiles():
    bulge = sombrero.Bulge(mass=1, radius=1, profile="plummer", cutoff=100)
    sphere = Simulation(sombrero.Galaxy(bulge=bulge), units="n-body", particles=20_000, softening=0.01)
    radii = np.array([0.5, 1, 2])
    density = 3 / (4 * np.pi) * (1 + radii**2) ** -2.5
    np.testing.assert_allclose(sphere.rotation_curve(radii)["total"], radii * (1 + radii**2) ** -0.75, 0.03)
    np.testing.assert_allclose(sphere.profiles(radii)["bulge"].density, density, 0.1)
    assert sphere.structure().half_mass_radius == pytest.approx(1.305, rel=0.03)
    near_one = np.abs(np.linalg.norm(sphere.position, axis=1) - 1) < 0.05
    assert np.median(sphere.local_density()[near_one]) == pytest.approx(density[1], rel=0.2)
    with pytest.raises(InputError, match="counts from 0"):
        sphere.structure(1)


def test_methods_are_compared(galaxy):
    table = sombrero.compare("plummer", ["direct", "blur"], counts=[500, 2000])
    assert list(table["particles"]) == [500, 500, 2000, 2000]
    assert table["error_median"][2] < 1e-6 < table["error_median"][3] < 1e-2
    assert table["speed_up"][3] == pytest.approx(table["seconds"][2] / table["seconds"][3])
    assert np.median(galaxy.force_errors(theta=0.3)) < np.median(galaxy.force_errors()) < 1e-2
    with pytest.raises(InputError, match="one of direct"):
        galaxy.compare(["fmm"])


def test_a_picture_matches_the_command_line(command):
    command("render", "antennae", "--particles", 2000, "--size", "160x90", "--output", "program.png")
    simulation = Simulation("antennae", particles=2000)
    Simulation("plummer", particles=500).picture((64, 64))
    picture = simulation.picture((160, 90))
    np.testing.assert_allclose(picture, 255 * matplotlib.image.imread("program.png"), atol=1.01)
    assert (simulation.picture((160, 90), elevation=0, view_colour="speed") != picture).any()
    simulation.save_picture("python.png", (160, 90))
    np.testing.assert_allclose(picture, 255 * matplotlib.image.imread("python.png"), atol=1.01)
    assert simulation._repr_png_().startswith(b"\x89PNG")
    simulation.position += 1e4
    assert simulation.picture((160, 90)).mean() < picture.mean() / 2
    for keys in ({"size": (0, 9)}, {"size": 100}, {"dt": 1}):
        with pytest.raises(InputError):
            simulation.picture(**keys)


def test_maps_hold_the_stars_mass_and_rotation(galaxy):
    maps = galaxy.maps((64, 32), radius=500, elevation=0)
    stars = np.isin(galaxy.component, ["disc", "bulge", "cluster"])
    assert maps.surface_density.sum() * maps.pixel**2 == pytest.approx(galaxy.mass[stars].sum(), rel=1e-3)
    assert maps.extent == (-1000, 1000, -500, 500)
    galaxy.save_maps("maps.fits", (64, 32), radius=500, elevation=0)
    np.testing.assert_allclose(fits.getdata("maps.fits", "VELOCITY"), maps.velocity, rtol=1e-6)


def frames_in(path):
    probe = [
        "ffprobe",
        "-v",
        "error",
        "-count_frames",
        "-show_entries",
        "stream=nb_read_frames",
        "-of",
        "csv=p=0",
    ]
    return int(subprocess.check_output([*probe, path]))


def test_a_video_has_its_frames_and_leaves_the_run_alone(galaxy):
    twin = galaxy.copy()
    assert galaxy.record("run.mp4", steps=5, every=2, size=(96, 64), orbit=90) == Path("run.mp4")
    assert frames_in("run.mp4") == 4
    twin.run(steps=5)
    np.testing.assert_array_equal(twin.position, galaxy.position)
    with pytest.raises(InputError, match="mp4"):
        galaxy.record("run.avi", steps=1)


def test_a_video_that_is_cut_short_keeps_its_frames(ball):
    ball.external = lambda position, time: (0 * position, 0 * position[:, 0]) if time < 0.05 else 1 / 0
    with pytest.raises(ZeroDivisionError):
        ball.record("run.mp4", steps=10, size=(64, 64))
    assert frames_in("run.mp4") == 3


def test_the_window_says_that_there_is_no_display(ball, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(sombrero.Failure, match="display"):
        ball.window()


def test_the_window_opens_on_the_simulation():
    Path("opens.py").write_text("import sombrero; sombrero.Simulation('plummer', particles=567).window()")
    end = "xdotool search --sync --onlyvisible --name Sombrero && pkill -TERM -P $opener"
    words = f'XDG_CONFIG_HOME=$PWD "$0" opens.py & opener=$!; {end}; wait $opener'
    ended = subprocess.run(
        ["xvfb-run", "-a", "bash", "-c", words, sys.executable], capture_output=True, timeout=120
    )
    assert b"sombrero.Failure: the window failed: interrupted" in ended.stderr
    assert len(Simulation(next(Path("home").rglob("unsaved-*.hdf5")))) == 567
