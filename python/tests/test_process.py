"""The package inside an interpreter: imports, workers, damaged files and exits."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sombrero
from sombrero import InputError, Simulation

ROOT = Path(__file__).parents[2]


def test_gravity_and_runs_load_no_optional_package_and_no_driver(script):
    printed = script("""
import sys, sombrero
sombrero.gravity([[0, 0], [1, 1]], 1)
sombrero.Simulation("plummer", particles=500, device="cpu").run(steps=1)
print(sorted({"astropy", "pandas", "pynbody", "galpy", "gala", "tqdm"} & set(sys.modules)))
print("mesa" in open("/proc/self/maps").read())
""")
    assert printed.split() == ["[]", "False"]


def test_without_a_driver_only_pictures_fail(script):
    printed = script(
        """
import sombrero
simulation = sombrero.Simulation("plummer", particles=500)
print(simulation._repr_png_(), simulation.maps().velocity.shape)
try:
    simulation.picture()
except sombrero.Failure as failure:
    print(failure)
""",
        env={**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"},
    )
    assert printed.startswith("None (256, 256)")
    assert "OpenGL" in printed


@pytest.mark.parametrize("start", ["fork", "spawn", "forkserver"])
def test_workers_run_a_sweep_after_the_parent_has_computed_and_drawn(script, start):
    printed = script(f"""
import multiprocessing, sombrero

def final(seed):
    simulation = sombrero.Simulation("plummer", particles=20_000, seed=seed, method="tree")
    simulation.run(steps=1)
    return simulation

if __name__ == "__main__":
    own = final(1)
    own.picture((64, 64))
    with multiprocessing.get_context("{start}").Pool(2) as pool:
        first, second = pool.map(final, [1, 2])
        print((first.position == own.position).all(), (second.position == own.position).all())
        try:
            pool.map(final, [-1])
        except sombrero.InputError as error:
            print(error)
    own.run(steps=1)
""")
    assert printed.startswith("True False\nseed must be")


def test_the_interpreter_ends_cleanly_with_simulations_alive(script):
    printed = script("""
import sombrero
on_gpu = sombrero.Simulation("plummer", particles=300, method="direct", device="gpu")
in_field = sombrero.Simulation("plummer", particles=300, external=lambda x: -x * len(on_gpu) / 1e6)
on_gpu.picture((64, 64))
""")
    assert printed == ""


@pytest.mark.filterwarnings("ignore::sombrero.SombreroWarning")
def test_corrupt_hdf5_files_raise_input_errors(ball):
    ball.remove(slice(20, None))
    ball.save("sound.hdf5")
    sound = np.fromfile("sound.hdf5", np.uint8)
    random = np.random.default_rng(4)
    refused = 0
    for trial in range(40):
        damaged = sound.copy()
        damaged[random.integers(8, len(sound), 12)] = random.integers(0, 256, 12)
        damaged[: len(sound) // 2 if trial == 0 else None].tofile("damaged.hdf5")
        try:
            Simulation("damaged.hdf5")
        except InputError:
            refused += 1
    assert refused > 5


def test_messages_quote_bytes_that_are_not_text():
    name = os.fsdecode(b"caf\xe9.csv")
    Path(name).write_bytes(b"mass,x,y,z\n1,0,0,0\n1,\xff\xfe,0,0\n")
    with pytest.raises(InputError, match="caf"):
        Simulation(name)


def test_saving_says_what_is_wrong(ball):
    with pytest.raises(InputError, match="no-folder"):
        ball.save("no-folder/run.hdf5")
    with pytest.raises(InputError, match="end the name in"):
        ball.save("run.png")
    with pytest.raises(InputError, match=r"as \.npz"):
        ball.save("run.npz")
    with pytest.raises(sombrero.Failure):
        ball.save("/dev/full")


def test_the_stub_describes_the_compiled_module():
    """After a change to the bindings, regenerate _core.pyi with the command below."""
    subprocess.run(
        [sys.executable, "-m", "nanobind.stubgen", "-qm", "sombrero._core", "-o", "new.pyi"], check=True
    )

    def declarations(path):
        body = ast.parse(path.read_text()).body
        return [ast.dump(node) for node in body if not isinstance(node, ast.Import | ast.ImportFrom)]

    assert declarations(Path(sombrero.__file__).with_name("_core.pyi")) == declarations(Path("new.pyi"))


@pytest.mark.parametrize(
    "example", sorted((ROOT / "examples" / "python").glob("*.py")), ids=lambda path: path.stem
)
def test_an_example_runs_without_warnings(example):
    ended = subprocess.run([sys.executable, example], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert ended.stdout


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/observing.md", "docs/orbits.md"])
def test_the_manuals_python_runs(script, page):
    blocks = [block.partition("```")[0] for block in (ROOT / page).read_text().split("```python\n")[1:]]
    assert blocks
    assert "SombreroWarning" not in script("\n".join(blocks))
