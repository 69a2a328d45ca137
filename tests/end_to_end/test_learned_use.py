"""Fluids and ropes under a stored constraint, here tables of known formulas and not a training."""

import h5py
import numpy as np
import pytest
from programs import EMULATED, EXAMPLES, assert_same_data, lissom, results, trajectory

BLOB = [EXAMPLES / "blob_poly6_dataset.yaml", "sweep=null", "dataset=null", "time.steps=2"]
ROPE = [EXAMPLES / "pbd_rope_dataset.yaml", "sweep=null", "dataset=null"]
FLUID_MODEL = ["constraint.file=fluid.h5", "artificial_pressure=null", "viscosity=null"]
ROPE_MODEL = ["constraint.file=rope.h5", "bending=null"]
KNOTS = (np.arange(131) - 1) / 128


def store(name, structure, numbers):
    with h5py.File(name, "w") as file:
        file.attrs.update(format_version=1, config="", status="ok")
        for key in ["model", "structure"]:
            file[f"constraint/{key}"] = np.frombuffer(structure.encode(), np.uint8)
        for key, value in (numbers | {"dimensions": 2, "spacing": 0.1}).items():
            file[f"constraint/{key}"] = np.atleast_1d(value)


@pytest.fixture(autouse=True)
def models(work_in_an_empty_folder):
    lattice = np.hypot(*np.mgrid[-2:3, -2:3]).clip(max=2.5) / 2.5
    total = np.sum((1 - lattice**2) ** 3)
    slopes = 6 * lattice * (1 - lattice**2) ** 2 / total
    kernel = np.where(np.arange(131) < 128, (1 - KNOTS**2) ** 3 / total, 0)
    fluid = {"iterations": 10, "dt": 0.02, "kernel_radius": 0.25, "relaxation": 0.5}
    fluid |= {"softness": 0.01 * np.sum(slopes**2), "cohesion": 0, "own_gradient": 0}
    store("fluid.h5", "radial", fluid | {"tables/kernel": kernel, "tables/viscosity": kernel / 10})
    rope = {"iterations": 20, "dt": 0.005, "length_softness": 1e-6, "bend_softness": 1.0}
    store("rope.h5", "rope", rope | {"tables/length": 2 * KNOTS - 1, "tables/bend": KNOTS / 10})


def last(folder, field):
    with trajectory(folder) as file:
        return file[f"fields/particles/{field}"][-1]


def test_a_model_brings_its_settings_and_gives_the_fluid_it_describes():
    lissom("run", *BLOB, "-o", "plain")
    bare = ["iterations=null", "kernel=null", "time.dt=auto"]
    assert "warning" not in lissom("run", *BLOB, *FLUID_MODEL, *bare, "-o", "ours").stderr
    # Tables err by 1e-4 of their peak; the viscosity alone changes velocities by 0.05 m/s.
    assert last("ours", "position") == pytest.approx(last("plain", "position"), abs=1e-4)
    assert last("ours", "velocity") == pytest.approx(last("plain", "velocity"), abs=5e-3)


def test_a_learned_rope_gives_the_rope_it_describes():
    lissom("run", *ROPE, "particles=32", "-o", "plain")
    lissom(
        "run", *ROPE, *ROPE_MODEL, "particles=32", "iterations=null", "time.dt=auto", "-o", "ours"
    )
    assert last("ours", "position") == pytest.approx(last("plain", "position"), abs=1e-9)


@pytest.mark.full
def test_ranks_and_the_card_give_the_same_data():
    large = [*BLOB, *FLUID_MODEL, "volumes.0.shape.box.size=[4,4]"]
    lissom("run", *large, "-o", "one")
    lissom("run", *large, "-o", "two", ranks=2)
    lissom("run", *large, "-o", "card", "--device", "cuda", program=EMULATED)
    assert_same_data("two", "one")
    assert_same_data("card", "one")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["volumes.0.shape.box={center: [0,0,0], size: [1,1,1]}"], "trained in 2D, but the scene"),
        (["constraint.file=rope.h5"], "holds a rope"),
        (["constraint.model=gnn"], "its model is"),
        (["kernel_radius=2"], "trained at 2.5 spacings"),
        (["artificial_pressure.k=0.01"], "artificial_pressure cannot be set"),
        (["density_tolerance=0.01"], "density_tolerance cannot be set"),
        (["relaxation=0.3"], "trained with 0.5"),
        (["softness=0.1"], "softness cannot be set"),
        (["cohesion=true"], "cohesion cannot be set"),
        (["viscosity=0.1"], "learned its own"),
    ],
)
def test_what_a_fluid_model_cannot_honour_is_refused(arguments, words):
    assert words in lissom("check", *BLOB, *FLUID_MODEL, *arguments, expect=2).stderr


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("gravity=[0,0,-1]", "trained in 2D, but the scene is 3D"),
        ("constraint.file=fluid.h5", "holds a fluid"),
        ("bending=0.1", "bending cannot be set"),
    ],
)
def test_what_a_rope_model_cannot_honour_is_refused(override, words):
    assert words in lissom("check", *ROPE, *ROPE_MODEL, override, expect=2).stderr


def test_a_number_that_was_edited_into_a_scalar_is_refused():
    with h5py.File("rope.h5", "r+") as file:
        del file["constraint/dt"]
        file["constraint/dt"] = 0.01
    assert "constraint/dt has the wrong" in lissom("check", *ROPE, *ROPE_MODEL, expect=2).stderr


def test_another_setting_than_that_of_training_is_warned_of():
    other = ["spacing=0.05", "time.dt=0.01", "iterations=5"]
    stderr = lissom("check", *BLOB, *FLUID_MODEL, *other).stderr
    for known in ["0.1 m;", "0.02 s;", "10;"]:
        assert f"trained at {known}" in stderr


@pytest.mark.parametrize(
    ("box", "expected"),
    [
        ("{center: [0,0], size: [5,5]}", np.pi / 4),
        ("{center: [0,0,0], size: [0.3,0.3,0.7]}", (np.pi / 4 + 2 * 3 * np.pi / 16) / 3),
    ],
)
def test_roundness_is_that_of_the_hull(box, expected):
    still = [f"volumes.0.shape.box={box}", "volumes.0.jitter=0", "time.steps=0"]
    lissom("run", *BLOB, *still, "-o", "out")
    assert float(results("out")[0]["roundness"]) == pytest.approx(expected)
