"""The LagrangeBench and gns exports of real runs, the former through its own reader."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from programs import dataset, environment, lissom, trajectory, write
from training_sets import (
    FORMATS,
    assert_holds,
    assert_statistics,
    export,
    metadata,
    particles_of,
    trajectories,
)

LAGRANGEBENCH = os.environ.get("LISSOM_LAGRANGEBENCH_PATH")
needs_lagrangebench = pytest.mark.skipif(not LAGRANGEBENCH, reason="there is no LagrangeBench")

# Three trajectories of 101 frames of 64 particles.
BLOBS = """
kind: pbf
time: {dt: 0.002, steps: 200}
output: {every: 2}
gravity: [0, -1]
spacing: 0.1
blocks: [{min: [-0.4, -0.4], max: [0.4, 0.4], jitter: 0.1}]
sweep: {grid: {seed: [1, 2, 3]}}
dataset: {split: {train: 1}}
"""

DAMS = """
kind: pbf
time: {dt: 0.002, steps: 62}
output: {every: 3}
gravity: [0, -9.81]
spacing: 0.02
tank: {min: [0, 0], max: [0.4, 0.3]}
blocks: [{min: [0, 0], max: [0.1, 0.1]}]
sweep: {random: {blocks.0.max.1: {uniform: [0.05, 0.2]}}, samples: 5}
dataset:
  split: {train: 0.6, valid: 0.2, test: 0.2}
  extra: {tall: {samples: 2, random: {blocks.0.max.1: {uniform: [0.22, 0.28]}}}}
"""


def run(config, *overrides):
    lissom("run", write("fluid.yaml", config), *overrides, "--threads", 1, "-o", "out")


def cases_of(file, split):
    return [file[f"cases/{number:06d}"] for number in file[f"splits/{split}"]]


def windows_of(position, starts=None):
    """[particles, 7, D] each: a history of six frames, and the next."""
    starts = range(len(position) - 6) if starts is None else starts
    return [position[start : start + 7].swapaxes(0, 1) for start in starts]


def read_with_lagrangebench(folder, split, backend):
    script = Path(__file__).with_name("read_with_lagrangebench.py")
    subprocess.run(
        [sys.executable, script, folder, split, backend, "read.npz"],
        env=environment({"PYTHONPATH": LAGRANGEBENCH, "JAX_PLATFORMS": "cpu"}),
        check=True,
    )
    with np.load("read.npz") as file:
        return dict(file)


@pytest.mark.parametrize("form", FORMATS)
def test_three_trajectories_give_285_windows(form):
    run(BLOBS)
    export(form)
    with dataset("out") as file:
        assert_holds(form, "train", cases_of(file, "train"))
    assert_statistics(form, ["train"])
    windows = [w for position, _ in trajectories(form, "train") for w in windows_of(position)]
    assert np.shape(windows) == (285, 64, 7, 2)


@pytest.mark.parametrize("form", FORMATS)
def test_a_sweep_of_unequal_dams_with_an_extra_split(form):
    run(DAMS)
    export(form, "--pad")
    with dataset("out") as file, dataset("out/extra/tall") as tall:
        for split in ("train", "valid", "test"):
            assert_holds(form, split, cases_of(file, split))
        assert_holds(form, "test", cases_of(tall, "tall"), "set/extra/tall")
    assert_statistics(form, ["train", "valid", "test"])
    assert metadata()["dt"] == (0.006 if form == "gns" else 0.002)


@pytest.mark.parametrize("form", FORMATS)
def test_one_trajectory_in_three_dimensions_and_single_precision(form):
    scene = ["tank={min: [0, 0, 0], max: [0.2, 0.1, 0.1]}", "gravity=[0, 0, -9.81]"]
    scene += ["blocks=[{min: [0, 0, 0], max: [0.06, 0.1, 0.08]}]", "precision=single"]
    run(DAMS.partition("sweep")[0], *scene)
    export(form)
    with trajectory("out") as file:
        for split in ("train", "valid", "test"):
            assert_holds(form, split, [file])
    assert_statistics(form, ["train"])


def test_a_periodic_channel_with_a_moving_obstacle():
    scene = ["tank={min: [-0.2, 0], max: [0.2, 0.3], periodic: [x]}"]
    scene += ["blocks=[{min: [0.1, 0], max: [0.2, 0.1], velocity: [2, 0]}]"]
    disc = "{sphere: {center: [-0.1, 0.2], radius: 0.04}}"
    scene += [f"obstacles=[{{shape: {disc}, motion: {{velocity: [0.5, 0]}}}}]"]
    run(DAMS.partition("sweep")[0], *scene)
    export("lagrangebench")
    with trajectory("out") as file:
        assert_holds("lagrangebench", "train", [file])
    assert_statistics("lagrangebench", ["train"])
    ((position, types),) = trajectories("lagrangebench", "train")
    assert set(types) == {0, 1, 2}
    assert np.diff(position[..., 0], axis=0).min() < -0.3
    assert metadata()["bounds"][0] == [0, 0.4]
    # The mean step is that of the stream, 2 m/s for 6 ms, though every particle wraps.
    assert metadata()["vel_mean"][0] == pytest.approx(0.012, rel=0.05)


@pytest.mark.full
@needs_lagrangebench
def test_lagrangebench_reads_the_285_windows():
    run(BLOBS)
    export("lagrangebench")
    read = read_with_lagrangebench("set", "train", "jaxmd_vmap")
    origin = metadata()["lissom"]["origin"]
    with dataset("out") as file:
        stored = [particles_of(c, "lagrangebench", origin)[0] for c in cases_of(file, "train")]
    assert read["positions"].shape == (285, 64, 7, 2)
    np.testing.assert_array_equal(
        read["positions"], np.concatenate([windows_of(x) for x in stored]), strict=True
    )
    assert not read["types"].any()
    assert (read["force"] == [0, -1]).all()


@pytest.mark.full
@needs_lagrangebench
@pytest.mark.parametrize(
    ("folder", "split", "source", "name", "starts"),
    [
        ("set", "train", "out", "train", range(15)),
        ("set/extra/tall", "test", "out/extra/tall", "tall", range(0, 21, 7)),
        ("set/extra/tall", "train", "out", "train", range(15)),
    ],
)
def test_lagrangebench_reads_padded_windows(folder, split, source, name, starts):
    run(DAMS)
    export("lagrangebench")
    read = read_with_lagrangebench(folder, split, "matscipy")
    origin = metadata("set" if split == "train" else folder)["lissom"]["origin"]
    windows, types = [], []
    with dataset(source) as file:
        for case in cases_of(file, name):
            position, its_types = particles_of(case, "lagrangebench", origin)
            padding = (0, metadata(folder)["num_particles_max"] - len(its_types))
            windows += windows_of(np.pad(position, [(0, 0), padding, (0, 0)]), starts)
            types += [np.pad(its_types, padding, constant_values=-1)] * len(starts)
    assert set(read["types"].ravel()) == {-1, 0, 1}
    np.testing.assert_array_equal(read["positions"], np.array(windows), strict=True)
    np.testing.assert_array_equal(read["types"], types)
