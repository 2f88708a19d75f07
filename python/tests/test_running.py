import copy
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sombrero
from sombrero import InputError, Simulation, SombreroWarning


@pytest.mark.parametrize(
    ("scene", "keys", "length"),
    [
        ("antennae", {"particles": 3000}, {"until": 7.3}),
        ("sombrero-2d", {"particles": 3000}, {"steps": 4}),
        (
            "sombrero-3d",
            {"particles": 2000, "method": "tree", "dt": "auto", "softening": "auto"},
            {"steps": 2},
        ),
        ("plummer", {"particles": 1000, "method": "direct", "device": "gpu"}, {"steps": 3}),
        ("figure-eight", {"integrator": "hermite"}, {"until": 1}),
    ],
)
def test_a_run_matches_the_command_line(command, scene, keys, length):
    options = [word for name, value in (keys | length).items() for word in (f"--{name}", value)]
    report = command("run", scene, *options, "--output", "program.csv")
    simulation = Simulation(scene, **keys)
    assert simulation.energy == pytest.approx(report["energy_start"], rel=1e-6)
    simulation.run(**length, callback=lambda it: (it.position, it.energy), every=2)
    simulation.save("python.csv")
    assert Path("python.csv").read_bytes() == Path("program.csv").read_bytes()
    assert simulation.time == report["time"]


def test_a_binary_returns_after_its_period():
    position = np.array([[-0.5, 0, 0], [0.5, 0, 0]])
    binary = Simulation.from_arrays(position, [[0, -0.5, 0], [0, 0.5, 0]], 0.5, integrator="hermite")
    binary.run(until=2 * np.pi)
    np.testing.assert_allclose(binary.position, position, atol=1e-4)
    assert binary.energy == pytest.approx(-0.125, rel=1e-6)


@pytest.mark.parametrize(
    "twin_of", [Simulation.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_continues_exactly(galaxy, twin_of):
    galaxy.run(steps=2)
    twin = twin_of(galaxy)
    for simulation in (galaxy, twin):
        simulation.run(steps=2)
    np.testing.assert_array_equal(twin.position, galaxy.position)
    assert twin.steps == 4


def test_the_program_resumes_a_saved_run_exactly(galaxy, command):
    galaxy.run(steps=2)
    galaxy.save(Path("run.hdf5"))
    command("run", "run.hdf5", "--steps", 2, "--output", "later.hdf5")
    galaxy.run(steps=2)
    np.testing.assert_array_equal(Simulation("later.hdf5").velocity, galaxy.velocity)


def test_a_callback_reads_changes_and_stops(ball):
    seen = []
    ball.run(steps=7, every=3, callback=lambda it: seen.append(it.steps))
    assert seen == [3, 6, 7]
    ball.run(until=0.2, callback=lambda it: it.set(dt=0.005))
    assert (ball.time, ball.steps) == (0.2, 16)
    ball.run(steps=100, callback=lambda it: it.steps == 20 and it.stop())
    assert ball.steps == 20
    with pytest.raises(ZeroDivisionError):
        ball.run(steps=100, callback=lambda it: 1 / 0)
    assert ball.steps == 21


@pytest.mark.parametrize(
    "length",
    [
        {},
        {"until": 1, "steps": 1},
        {"until": -1},
        {"until": np.nan},
        {"until": "1"},
        {"steps": -1},
        {"steps": 1.5},
    ],
)
def test_a_bad_length_is_refused(ball, length):
    with pytest.raises(InputError):
        ball.run(**length)


@pytest.mark.parametrize("keys", [{}, {"stepping": "individual", "dt": 1000}])
def test_ctrl_c_leaves_a_whole_step(cloud, keys):
    simulation = Simulation.from_arrays(*cloud, **{"softening": 0.1, "dt": 0.02} | keys)
    twin = simulation.copy()
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.run(steps=10**12)
    twin.run(steps=simulation.steps)
    np.testing.assert_array_equal(simulation.position, twin.position)
    assert simulation.time == twin.time


def test_other_threads_run_during_a_step(ball):
    """A step that would take minutes is ended by a thread, which needs the GIL for that."""
    ball.set(stepping="individual", dt=1e5)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ball.run(steps=1)
    assert ball.time == 0


def test_threads_share_a_simulation_and_results_do_not_depend_on_their_count(ball):
    twin = ball.copy()
    workers = [threading.Thread(target=ball.run, kwargs={"steps": 20}) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    usual = sombrero.threads()
    sombrero.set_threads(3)
    twin.run(steps=60)
    sombrero.set_threads(usual)
    np.testing.assert_array_equal(ball.position, twin.position)


def test_a_simulation_on_the_gpu_refuses_a_thread_that_reuses_its_threads_id(ball):
    failures = []

    def move():
        ball.device = "gpu"

    def use():
        with pytest.raises(sombrero.Failure, match="only on the thread") as raised:
            ball.run(steps=1)
        failures.append(raised)

    for work in (move, use, use):
        worker = threading.Thread(target=work)
        worker.start()
        worker.join()
    assert len(failures) == 2


def test_a_simulation_on_the_gpu_refuses_another_thread(ball):
    ball.device = "gpu"
    failures = []

    def use():
        with pytest.raises(sombrero.Failure, match="only on the thread") as raised:
            ball.run(steps=1)
        failures.append(raised)

    worker = threading.Thread(target=use)
    worker.start()
    worker.join()
    assert failures
    ball.run(steps=1)


def test_the_progress_bar_shows_only_on_request(ball, capsys):
    ball.run(steps=3)
    assert capsys.readouterr().err == ""
    ball.run(steps=3, progress=True)
    assert "3/3" in capsys.readouterr().err


def test_a_long_step_and_its_drift_warn(cloud):
    simulation = Simulation.from_arrays(*cloud, softening=0.001, dt=2)
    with pytest.warns(SombreroWarning) as caught:
        simulation.run(steps=30)
    assert "dt = 2 is too long" in str(caught[0].message)
    assert "energy" in str(caught[-1].message)


@pytest.mark.filterwarnings("ignore::sombrero.SombreroWarning")
def test_divergence_goes_back_to_the_last_finite_state():
    simulation = Simulation.from_arrays([[0, 0, 0], [1, 0, 0]], [[1e9, 0, 0], [0, 0, 0]], 1, 0.1, dt=1e29)
    with pytest.raises(sombrero.Diverged):
        simulation.run(steps=100)
    assert np.isfinite(simulation.position).all()


def test_saving_keeps_another_runs_state_but_not_its_own(ball):
    twin = ball.copy()
    for _ in range(2):
        ball.run(steps=1)
        ball.velocity[0] = 0
        ball.save("run.hdf5")
    resumed = Simulation("run.hdf5")
    resumed.run(steps=1)
    resumed.save("run.hdf5")
    assert not Path("earlier-runs").exists()
    twin.save("run.hdf5")
    assert Simulation("earlier-runs/1/run.hdf5").steps == 3
    thinned = Simulation("run.hdf5")
    thinned.remove([0])
    thinned.save("run.hdf5")
    assert len(Simulation("earlier-runs/2/run.hdf5")) == len(ball)
    ball.save("run.hdf5", overwrite=True)
    assert not Path("earlier-runs/3").exists()


@pytest.mark.parametrize("ends", [(2, 2, 2), (1, 2, 2)])
def test_threads_that_share_a_simulation_stop_at_until(ends):
    simulation = Simulation("figure-eight")
    gate = threading.Barrier(len(ends))

    def run(end):
        waits = iter([gate.wait])  # until every thread has planned its steps and taken one
        simulation.run(end, callback=lambda _: next(waits, int)())

    with ThreadPoolExecutor(len(ends)) as pool:
        list(pool.map(run, ends))
    assert simulation.time == 2


def test_an_interval_calls_back_at_exactly_its_multiples(ball):
    times = []
    ball.run(until=0.1, interval=0.03, callback=lambda it: times.append(it.time))
    assert times == [0.03, 0.06, 0.09, 0.1]
    with pytest.raises(InputError, match="interval"):
        ball.run(until=1, interval=1e-300)


def test_the_command_line_continues_its_log_and_snapshots_after_python(command):
    outputs = ["--steps", 2, "--log", "log.csv", "--snapshots", "s.hdf5", "--snapshot-every", 2]
    command("run", "figure-eight", *outputs)
    between = Simulation("s_001.hdf5")
    between.run(steps=2)
    between.save("later.hdf5")
    command("run", "later.hdf5", *outputs)
    assert Simulation("s_002.hdf5").steps == 6
    assert not Path("earlier-runs").exists()
