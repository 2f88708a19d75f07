import json
import signal
import subprocess
import sys

import numpy as np
import pytest

import sombrero


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


@pytest.fixture
def cloud():
    """Positions, velocities and masses of a Gaussian cloud that is near equilibrium with G = 1."""
    random = np.random.default_rng(1)
    return random.normal(size=(500, 3)), random.normal(0, 0.3, (500, 3)), random.uniform(1, 3, 500) / 1000


@pytest.fixture
def ball(cloud):
    return sombrero.Simulation.from_arrays(*cloud, softening=0.1, dt=0.02)


@pytest.fixture
def galaxy():
    return sombrero.Simulation("sombrero-3d", particles=2000, method="tree")


@pytest.fixture
def command():
    """Runs the program, and returns its JSON."""

    def run(*words):
        arguments = [sys.executable, "-m", "sombrero", *map(str, words), "--json"]
        return json.loads(subprocess.run(arguments, check=True, capture_output=True).stdout)

    return run


@pytest.fixture
def script(tmp_path):
    """Runs Python in a process of its own, and returns what it printed."""

    def run(text, env=None):
        path = tmp_path / "script.py"
        path.write_text(text)
        ended = subprocess.run([sys.executable, path], capture_output=True, text=True, timeout=120, env=env)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout + ended.stderr

    return run


@pytest.fixture(autouse=True)
def ctrl_c_reaches_python():
    """galpy's integrators replace the handler, and a shell's background jobs start without one."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
