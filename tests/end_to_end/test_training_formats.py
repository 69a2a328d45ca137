"""The LagrangeBench and gns exports, of datasets whose every number the test chose."""

import resource
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import EXAMPLES, command, files, lissom, write
from training_sets import (
    FORMATS,
    assert_holds,
    assert_statistics,
    export,
    metadata,
    particles_of,
    trajectories,
)

from analysis.written_fluids import SPACING, fluid, with_moving_tank, without, write_fluids

OUT = Path("out")
RADIUS = 1.45 * SPACING
SPLITS = {"train": [0, 3], "valid": [4], "test": [1]}
each_format = pytest.mark.parametrize("form", FORMATS)


def names(folder="set"):
    return sorted(name for name in files(folder) if not name.startswith("."))


def gaps(a, b):
    return np.linalg.norm(a[:, None] - b[None], axis=-1)


@each_format
@pytest.mark.parametrize("dim", [2, 3])
def test_splits_hold_their_cases_without_the_failed_one_and_the_uneven_frame(form, dim):
    cases = [fluid(seed, dim=dim, paddle=2, steps=[0, 10, 20, 30, 35]) for seed in range(5)]
    write_fluids(OUT, cases, SPLITS)
    assert "left out 1 failed case" in export(form)
    for split, numbers in SPLITS.items():
        assert_holds(form, split, [cases[number] for number in numbers])
    assert_statistics(form, SPLITS)
    facts = metadata()
    assert facts["lissom"]["cases"] == SPLITS
    expected = {"dim": dim, "default_connectivity_radius": RADIUS}
    if form == "gns":
        expected |= {"dt": 5, "sequence_length": 4, "bounds": [[-1, 0.5]] * dim}
    else:
        expected |= {"dt": 0.5, "write_every": 10, "dx": SPACING, "sequence_length_train": 4}
        expected |= {"num_trajs_train": 2, "num_particles_max": 18**dim - 12**dim + 7}
    assert {key: facts[key] for key in expected} == expected


@pytest.mark.parametrize("scene", [{}, {"tank": False}, {"periodic": [0]}, {"periodic": [0, 1]}])
def test_the_box_of_lagrangebench_starts_at_zero_and_holds_every_particle(scene):
    cases = [fluid(seed, count=40, **scene) for seed in range(2)]
    write_fluids(OUT, cases)
    export("lagrangebench")
    assert_holds("lagrangebench", "train", cases)
    assert_statistics("lagrangebench", ["train"])
    low, high = np.transpose(metadata()["bounds"])
    wraps = np.array(metadata()["periodic_boundary_conditions"])
    assert np.flatnonzero(wraps).tolist() == scene.get("periodic", [])
    assert (low == 0).all()
    assert (high[wraps] == 1.5).all()
    margin = np.where(wraps, 0, 0.999 * RADIUS)
    for position, _ in trajectories("lagrangebench", "train"):
        assert ((margin <= position) & (position < high - margin)).all()
        assert wraps.any() == (np.abs(np.diff(position, axis=0)) > 1).any()


def test_a_position_that_rounds_to_the_end_of_a_periodic_axis_wraps():
    case = fluid(periodic=[0])
    case["fields/particles/position"][3, 0, 0] = 0.5 - 1e-12
    write_fluids(OUT, [case])
    export("lagrangebench")
    assert trajectories("lagrangebench", "train")[0][0][3, 0, 0] == 0


@each_format
def test_a_deviation_of_zero_becomes_one(form):
    case = fluid()
    case["fields/particles/position"][..., 0] = 0.25
    write_fluids(OUT, [case])
    export(form)
    assert metadata()["vel_std"][0] == metadata()["acc_std"][0] == 1 > metadata()["vel_std"][1]


def test_lagrangebench_pads_unequal_counts():
    cases = [fluid(0, count=3), fluid(1, count=9, paddle=1), fluid(2)]
    write_fluids(OUT, cases)
    assert "neighbors.backend=matscipy" in export("lagrangebench")
    assert_holds("lagrangebench", "train", cases)
    assert_statistics("lagrangebench", ["train"])
    counts = {len(types) for _, types in trajectories("lagrangebench", "train")}
    assert counts == {metadata()["num_particles_max"]} == {190}


def test_gns_pads_only_on_request_with_particles_that_touch_nothing():
    cases = [fluid(0, count=3), fluid(1, count=1100)]
    write_fluids(OUT, cases)
    assert "case 1 has 1280 particles and case 0 has 183" in export("gns", expect=2)
    assert not Path("set").exists()
    export("gns", "--pad")
    assert_holds("gns", "train", cases)
    assert_statistics("gns", ["train"])
    position = trajectories("gns", "train")[0][0]
    assert (position[:, 183:] == position[0, 183:]).all()
    assert (np.sum(gaps(position[-1, 183:], position[-1]) < 2 * RADIUS, axis=1) == 1).all()


@pytest.mark.parametrize("case", [fluid(tank=False), with_moving_tank(fluid(), [0.01, 0])])
def test_the_bounds_of_gns_without_a_still_tank_are_out_of_every_particles_reach(case):
    write_fluids(OUT, [case])
    export("gns")
    x = particles_of(case, "gns")[0]
    extent = [x.min(axis=(0, 1)) - RADIUS, x.max(axis=(0, 1)) + RADIUS]
    np.testing.assert_allclose(metadata()["bounds"], np.transpose(extent), rtol=1e-6)


def test_the_bounds_of_gns_surround_unequal_tanks():
    write_fluids(OUT, [fluid(), fluid() | {"constants/domain/max": [2.0, 0.25]}])
    assert "the tanks differ" in export("gns")
    assert metadata()["bounds"] == [[-1, 2], [-1, 0.5]]


def test_unequal_steps_with_equal_frame_times_are_one_step_a_frame():
    write_fluids(OUT, [fluid(), fluid()])
    with h5py.File(OUT / "shards/000001-000001.h5", "r+") as shard:
        shard["cases/000001/step"][...] *= 2
    export("lagrangebench")
    assert (metadata()["dt"], metadata()["write_every"]) == (5, 1)


def force_at(position, folder="set"):
    """force.py, with NumPy in the place of jax.numpy."""
    names = {}
    exec((Path(folder) / "force.py").read_text().replace("jax.numpy", "numpy"), names)
    return names["force_fn"](np.array(position) - metadata(folder)["lissom"]["origin"])


def test_the_force_is_that_of_the_run_in_the_moved_frame():
    pull = {"center": [0.25, -0.5], "central_strength": [4.0], "central_softening": [12.0]}
    write_fluids(OUT, [fluid() | {f"constants/forces/{key}": v for key, v in pull.items()}])
    export("lagrangebench")
    np.testing.assert_allclose(force_at([3.25, 3.5]), [-4 * 3 / 13, -9.81 - 4 * 4 / 13])


def test_there_is_no_force_where_it_differs_between_cases():
    tilted = fluid() | {"constants/forces/gravity": [1.0, -2.0]}
    write_fluids(OUT, [fluid(), tilted], extras={"wide": [fluid()]})
    assert "the forces differ" in export("lagrangebench")
    assert not list(Path("set").rglob("force.py"))
    with h5py.File("set/train.h5") as file:
        assert file["00001"].attrs["gravity"].tolist() == [1, -2]


@each_format
def test_a_further_split_is_a_test_set_with_the_statistics_of_the_main_one(form):
    cases = [fluid(seed) for seed in range(4)]
    wide = fluid(9, count=20, steps=range(0, 120, 10)) | {"constants/forces/gravity": [0.0, -1.0]}
    splits = {"train": [0], "val": [1], "test": [2], "spare": [3]}
    write_fluids(OUT, cases, splits, {"wide": [wide], "fine": [fluid(steps=range(8))]})
    assert "left out the split fine: its cases and the training cases differ in the time" in export(
        form
    )
    assert_holds(form, "valid", [cases[1]])
    assert_holds(form, "test", [cases[3]], "set/extra/spare")
    assert_holds(form, "test", [wide], "set/extra/wide")
    assert not Path("set/extra/fine").exists()
    assert_statistics(form, ["train", "valid", "test"])
    further = metadata("set/extra/wide")
    assert all(further[key] == metadata()[key] for key in ["vel_mean", "vel_std", "acc_std"])
    assert further["sequence_length" if form == "gns" else "sequence_length_test"] == 12
    if form == "lagrangebench":
        assert Path("set/extra/wide/train.h5").samefile("set/train.h5")
        assert (metadata()["num_particles_max"], further["num_particles_max"]) == (185, 200)
        assert force_at([0.0, 0.0], "set/extra/wide").tolist() == [0, -1]


@each_format
def test_one_case_stands_for_all_splits_but_an_empty_split_stays_empty(form):
    cases = [fluid(0), fluid(1)]
    write_fluids(OUT, cases, {"train": [0], "valid": [], "test": [1]})
    assert "nothing is held out" in export(form, "--case", 1)
    for split in SPLITS:
        assert_holds(form, split, [cases[1]])
    assert "the split valid has no cases" in export(form)
    assert not any(name.startswith("valid") for name in names())
    assert_holds(form, "train", [cases[0]])
    assert_holds(form, "test", [cases[1]])


def diverged():
    case = fluid()
    case["fields/particles/position"][2, 1, 1] = np.nan
    return case


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (fluid(dim=3), "case 1 and case 0 differ in dimensions, 3 against 2"),
        (fluid() | {"constants/domain/spacing": [0.5]}, "spacing, 0.5 against 0.125"),
        (fluid(steps=range(8)), "the time between frames, 0.5 against 5"),
        (fluid(steps=range(0, 50, 10)), "the number of frames, 5 against 8"),
        (fluid(periodic=[1]), "periodic axes, [false, true] against [false, false]"),
        (fluid(steps=[0, 10, 15]), "case 1 has 2 evenly spaced frames"),
        (without(fluid(), "fields/particles/position"), "particles/position in output.fields"),
        (without(fluid(paddle=1), "fields/moving_walls/position"), "moving_walls/position in"),
        (diverged(), "case 1 has a coordinate of nan in frame 2"),
    ],
)
@each_format
def test_what_a_format_cannot_hold_is_refused(form, second, cause):
    write_fluids(OUT, [fluid(), second])
    assert cause in export(form, expect=2)
    assert not Path("set").exists()


def test_periodic_boxes_must_agree_and_gns_has_none():
    longer = fluid(periodic=[0]) | {"constants/domain/max": [1.0, 0.5]}
    write_fluids(OUT, [fluid(periodic=[0]), longer])
    assert "the periodic box, [[-1, 1]] against [[-1, 0.5]]" in export("lagrangebench", expect=2)
    assert "gns has no periodic axes" in export("gns", "--case", 0, expect=2)


@each_format
def test_another_kind_and_a_failed_case_are_refused(form):
    lissom("run", EXAMPLES / "leapfrog.yaml", "time.steps=1", "-o", "rings")
    assert "is not a particle fluid" in export(form, run="rings", expect=2)
    write_fluids(OUT, [fluid(), fluid()], {"train": [0]})
    assert "case 1 failed" in export(form, "--case", 1, expect=2)


def test_a_trajectory_that_numpy_cannot_read_is_refused():
    wall = {"constants/walls/position": np.zeros((1_000_000, 3), np.float32)}
    write_fluids(OUT, [fluid(dim=3, tank=False, steps=range(180)) | wall])
    assert "a trajectory takes 2.17 GB" in export("gns", expect=2)


def test_an_export_replaces_only_the_unchanged_files_of_an_earlier_one():
    write_fluids(OUT, [fluid(seed) for seed in range(5)], SPLITS, {"wide": [fluid()]})
    write("set/notes.txt", "mine")
    export("lagrangebench")
    before = files("set")
    assert "set/metadata.json is not from an export in this format" in export("gns", expect=2)
    assert files("set") == before

    export("lagrangebench", "--case", 0)
    assert names() == ["force.py", "metadata.json", "notes.txt", "test.h5", "train.h5", "valid.h5"]
    assert not Path("set/extra").exists()
    write("set/metadata.json", "{}")
    before = files("set")
    assert "metadata.json is not from an export" in export("lagrangebench", expect=2)
    assert files("set") == before


@each_format
def test_a_full_disk_or_a_kill_leaves_the_earlier_export_whole(form):
    write_fluids(OUT, [fluid(), fluid(count=5000)], {"train": [0], "test": [1]})
    export(form, "--case", 0)
    before = files("set")

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    arguments = ["export", OUT, "--format", form, "-o", "set"]
    assert "File too large" in lissom(*arguments, expect=1, preexec_fn=limit_files).stderr
    assert files("set") == before

    left_by_a_kill = write(f"set/.lissom-{form}.0123456789abcdef.staged/train", "half")
    export(form)
    assert not left_by_a_kill.parent.exists()


PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


@pytest.mark.full
def test_a_gns_file_of_over_4_gib_is_written_in_little_memory():
    walls = np.random.default_rng(0).random((250_000, 3), np.float32)
    scene = {"dim": 3, "tank": False, "steps": range(300)}
    cases = [fluid(seed, **scene) | {"constants/walls/position": walls} for seed in range(5)]
    write_fluids(OUT, cases)
    arguments = command("export", OUT, "--format", "gns", "-o", "set")
    assert int(subprocess.check_output([sys.executable, "-c", PEAK, *arguments])) < 150e6
    with zipfile.ZipFile("set/train.npz") as archive, archive.open("gns_data.npy") as member:
        assert archive.getinfo("gns_data.npy").file_size > 2**32
        assert np.lib.format.read_magic(member) == (1, 0)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        assert shape == (5,)
        # Reading to the end has zipfile check the CRC.
        for case in cases:
            for frame in case["fields/particles/position"]:
                stored = np.frombuffer(member.read(12 * 250_005), "<f4").reshape(-1, 3)
                assert (stored[:5] == frame.astype(np.float32)).all()
            assert (stored[5:] == walls).all()
            member.read(dtype["particle_type"].itemsize)
        assert member.read() == b""
    Path("set/train.npz").unlink()
