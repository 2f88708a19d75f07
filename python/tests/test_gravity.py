import numpy as np
import pytest

import sombrero


def exact(position, mass, softening, at=None):
    offset = position[None] - (position if at is None else at)[:, None]
    inverse = ((offset**2).sum(axis=2) + softening**2) ** -0.5
    if at is None:
        np.fill_diagonal(inverse, 0)
    return np.einsum("ijk,ij,j->ik", offset, inverse**3, mass), -inverse @ mass


def median_error(found, wanted):
    return np.median(np.linalg.norm(found - wanted, axis=1) / np.linalg.norm(wanted, axis=1))


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("at_points", [False, True])
@pytest.mark.parametrize(
    ("method", "device", "allowed"),
    [
        ("direct", "cpu", 1e-6),
        ("direct", "gpu", 1e-5),
        ("tree", "cpu", 2e-3),
        ("auto", "cpu", 2e-3),
        ("blur", "cpu", 5e-3),
        ("blur", "gpu", 5e-3),
    ],
)
def test_each_method_matches_the_float64_sum(method, device, allowed, axes, at_points):
    random = np.random.default_rng(2)
    position, mass = 1e3 + 50 * random.normal(size=(1500, axes)), random.uniform(1, 2, 1500)
    at = 1e3 + 80 * random.normal(size=(200, axes)) if at_points else None
    acceleration, potential = sombrero.gravity(position, mass, 2, G=3, method=method, at=at, device=device)
    wanted = exact(position, 3 * mass, 2, at)
    assert median_error(acceleration, wanted[0]) < allowed
    assert np.median(np.abs(potential / wanted[1] - 1)) < allowed


def test_two_bodies_from_lists():
    acceleration, potential = sombrero.gravity([[0, 0, 0], [2, 0, 0]], [1, 4])
    np.testing.assert_allclose(acceleration, [[1, 0, 0], [-0.25, 0, 0]], rtol=1e-6)
    np.testing.assert_allclose(potential, [-2, -0.5], rtol=1e-6)


def packed(array):
    table = np.zeros(len(array), [("flag", "u1"), ("value", "f8", array.shape[1:])])
    table["value"] = array
    return table["value"]


@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        packed,
        lambda array: array.astype(np.float32),
        lambda array: array.astype(">f8"),
        lambda array: array.astype(np.longdouble),
        lambda array: np.repeat(array, 3, axis=0)[::3],
        lambda array: array[::-1].copy()[::-1],
        lambda array: np.broadcast_to(array, array.shape),
    ],
)
def test_layout_makes_no_difference(cloud, layout):
    position, _, mass = (array.astype(np.float32).astype(float) for array in cloud)
    for at in (None, position[:7] * 2):
        wanted = sombrero.gravity(position, mass, 0.1, at=at)
        found = sombrero.gravity(layout(position), layout(mass), 0.1, at=None if at is None else layout(at))
        np.testing.assert_array_equal(found[0], wanted[0])
        np.testing.assert_array_equal(found[1], wanted[1])


@pytest.mark.parametrize("shape", [(), (0,), (4, 5)])
def test_results_have_the_shape_of_the_points(cloud, shape):
    acceleration, potential = sombrero.gravity(cloud[0], 1, 0.1, at=np.ones((*shape, 3)))
    assert (acceleration.shape, potential.shape) == ((*shape, 3), shape)


def test_periodic_and_power_are_keywords():
    pair = [[0.25, 0.5, 0.5], [0.75, 0.5, 0.5]]
    assert np.abs(sombrero.gravity(pair, 1, periodic=1, method="direct")[0]).max() < 1e-3
    assert sombrero.gravity(pair, 1, power=1)[0][0, 0] == pytest.approx(2)


def test_forces_far_off_the_exact_sum_warn():
    position = np.random.default_rng(3).normal(size=(3000, 3)) ** 3
    with pytest.warns(sombrero.SombreroWarning, match="off the exact sum") as caught:
        sombrero.gravity(position, 1, 1e-4, method="blur", close_pairs=False, refinement=0)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"position": np.zeros((3, 9))}, "transpose"),
        ({"position": [[0, 0, 0], [1]]}, "position must be an array"),
        ({"position": np.zeros((0, 3)), "mass": 1}, "no particles"),
        ({"position": [[0, 0, 0], [1, np.nan, 0]]}, "finite"),
        ({"position": None}, "real numbers"),
        ({"position": np.ones((2, 3), complex)}, "real numbers"),
        ({"mass": np.ma.array([1, 1], mask=[0, 1])}, "masked"),
        ({"mass": [1, 2, 3]}, "each of the 2"),
        ({"mass": [1, -1]}, "negative"),
        ({"softening": -1}, "softening must be"),
        ({"softening": [1, 1]}, "one number"),
        ({"G": np.nan}, "G must be"),
        ({"method": "fmm"}, "one of direct"),
        ({"device": "gpu"}, "tree"),
        ({"at": [[0, 0]]}, "3 coordinates"),
        ({"at": [[0, 0, np.inf]]}, "finite"),
        ({"thetta": 1}, "nearest is 'theta'"),
        ({"dt": 1}, "dt means nothing"),
    ],
)
def test_errors_name_the_bad_input(change, message):
    with pytest.raises(sombrero.InputError, match=message) as raised:
        sombrero.gravity(**{"position": [[0, 0, 0], [1, 0, 0]], "mass": [1, 1]} | change)
    assert isinstance(raised.value, ValueError)
