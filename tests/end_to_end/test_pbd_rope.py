"""The position-based rope."""

import numpy as np
import pytest
from programs import EXAMPLES, assert_same_data, dataset, lissom, results, trajectory

ROPES = EXAMPLES / "pbd_rope_dataset.yaml"
ONE = ["sweep=null", "dataset=null"]
STRAIGHT = [*ONE, "random_start=null"]


def run(*overrides, out="out"):
    lissom("run", ROPES, *overrides, "-o", out)
    return trajectory(out)


def test_two_particles_swing_as_a_pendulum():
    swing = ["particles=2", "direction=[0.02,-1]", "drag=0", "time={dt: 0.001, steps: 700}"]
    with run(*STRAIGHT, *swing) as file:
        x = file["fields/particles/position"][:, 1, 0]
        exact = x[0] * np.cos(np.sqrt(9.81 / 0.1) * file["time"][:])
    # The method is of first order: it loses pi omega dt = 3% of the amplitude in a period.
    assert np.abs(x - exact).max() < 0.04 * x[0]


@pytest.mark.parametrize("zero", [[0, 0], [0, 0, 0]])
def test_a_free_rope_keeps_its_momentum_and_straightens(zero):
    free = ["pinned=null", "drag=0", f"gravity={zero}", "bending=0.3", "random_start.speed=0.1"]
    with run(*ONE, *free) as file:
        momentum = file["fields/particles/velocity"][:].sum(axis=1)
        x = file["fields/particles/position"][:]
    assert momentum.shape == (101, len(zero))
    assert np.abs(momentum - momentum[0]).max() < 1e-10
    span = np.linalg.norm(x[:, -1] - x[:, 0], axis=1)
    assert span[0] < 0.68
    assert span[-1] == pytest.approx(0.7, rel=1e-3)


def test_a_long_rope_keeps_its_pins_and_reports_its_lengths():
    with run(*ONE, "particles=32", "pinned=[0,-1]") as file:
        x, v, p = (file[f"fields/particles/{n}"][:] for n in ["position", "velocity", "predicted"])
        ends = file["constants/segments/connectivity"][:]
        error = np.abs(np.linalg.norm(x[:, ends[:, 0]] - x[:, ends[:, 1]], axis=2) / 0.1 - 1)
        assert file["series/length_error"][:] == pytest.approx(error.max(axis=1), abs=1e-12)
    assert (x[:, [0, -1]] == x[0, [0, -1]]).all()
    predicted = x[:-1] + 0.005 * (1 - 0.005) * (v[:-1] + np.array([0, -9.81 * 0.005]))
    assert p[1:, 1:-1] == pytest.approx(predicted[:, 1:-1], abs=1e-12)
    (row,) = results("out")
    assert float(row["worst_length_error"]) == pytest.approx(error.max())
    assert float(row["mean_length_error"]) == pytest.approx(error[-1].mean())
    assert float(row["length_error"]) < 0.02


def test_samples_differ_and_repeat():
    few = ["sweep.samples=8", "time.steps=3", "precision=single"]
    lissom("run", ROPES, *few, "-o", "one", "--threads", 1)
    lissom("run", ROPES, *few, "-o", "two", "--threads", 2)
    assert_same_data("two", "one")
    with dataset("one") as file:
        ends = [case["fields/particles/position"][0, -1] for case in file["cases"].values()]
    assert ends[0].dtype == np.float32
    assert len(np.unique(ends, axis=0)) == 8


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["pinned=[8]"], "from -8 to 7"),
        (["start=[0,0,0]"], "start has 3 numbers"),
        (["direction=[1,0]"], "both set"),
        (["random_start=null", "direction=[0,0]"], "expected a direction"),
    ],
)
def test_a_bad_rope_is_refused(overrides, words):
    assert words in lissom("check", ROPES, *overrides, expect=2).stderr
