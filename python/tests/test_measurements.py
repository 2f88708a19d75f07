import csv
import inspect
import pickle
from pathlib import Path

import numpy as np
import pytest

import sombrero
from sombrero._measurement_table import MeasurementTable
from sombrero._native import core


def numbers_in(value):
    if hasattr(value, "__dict__"):
        value = vars(value)
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return {number for part in parts for number in numbers_in(part)}
    return set() if value is None or isinstance(value, str) else set(np.ravel(value).tolist())


@pytest.mark.parametrize("name", core.measurements())
def test_each_measurement_is_a_method_with_the_commands_numbers(name, command):
    word, _, options = core.measurements()[name]
    method = getattr(sombrero.Simulation, name)
    assert method.__doc__
    assert list(inspect.signature(method).parameters)[1:] == [option for option, *_ in options]
    assert f"`{name}`" in (Path(__file__).parents[2] / "docs" / "python.md").read_text()

    generic = getattr(MeasurementTable, name)
    for scene in ("milky-way", "lcdm", "palomar-5"):
        sombrero.Simulation(scene, particles=1000).save("run.hdf5", overwrite=True)
        try:
            result = generic(sombrero.Simulation("run.hdf5"))
            break
        except sombrero.InputError:
            continue
    report = command(word, "run.hdf5")
    printed = numbers_in({key: report[key] for key in report.keys() - {"time", "box", "redshift"}})
    found = np.array([*numbers_in(pickle.loads(pickle.dumps(result)))])
    assert vars(result)
    assert all(np.isclose(found, number, rtol=1e-4).any() for number in printed)


def test_a_scalar_that_the_dataclass_lacks_is_an_attribute(command):
    now = pickle.loads(pickle.dumps(sombrero.Simulation("lcdm", particles=512).diagnostics()))
    command("run", "lcdm", "--particles", 512, "--steps", 0, "--log", "log.csv")
    row = next(csv.DictReader(Path("log.csv").read_text().splitlines()))
    assert type(now) is sombrero.Diagnostics
    assert now.layzer_irvine_energy == pytest.approx(float(row["layzer_irvine_energy"]))


def test_options_are_checked(galaxy):
    for radii in ([2, 1], [], [[1, 2]], [-1], [np.nan]):
        with pytest.raises(sombrero.InputError, match="radii must be"):
            galaxy.profiles(radii)
    with pytest.raises(sombrero.InputError, match="galaxy must be a whole number"):
        galaxy.structure(0.5)
    with pytest.raises(TypeError):
        galaxy.star_formation(bins=3)
