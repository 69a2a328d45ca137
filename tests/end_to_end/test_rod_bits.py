"""The data of rods do not depend on what ran them, or beside what."""

import signal
from pathlib import Path

import pytest
from programs import (
    EMULATED,
    assert_same_data,
    bits,
    counters,
    dataset,
    ended,
    kill,
    lissom,
    started,
    trajectory,
    wait_for,
    write,
)

# Its cases differ in their steps, and end between frames and within a stride.
SCENE = """
kind: rod
time: {dt: auto, duration: 0.053}
output: {interval: 0.02}
gravity: [0, 0, -9.81]
floor: {friction: 0.3}
rods:
  - curve: {from: [0, 0, 0.005], to: [0.2, 0, 0.005]}
    elements: 12
    radius: 0.005
    material: {youngs_modulus: 1.0e+6, density: 800, friction: 0.3}
    loads: [{torque: [0.0001, 0, 0], ramp: 0.03}]
  - curve: {from: [0.1, -0.1, 0.016], to: [0.1, 0.1, 0.016]}
    elements: 8
    radius: 0.005
    inextensible: true
    material: {youngs_modulus: 1.0e+5, density: 800, friction: 0.3}
    root: clamped
grippers: [{at: 0, motion: {random_walk: {speed: 0.3, hold: 0.03}}, release: 0.045}]
bodies:
  - shape: {box: {center: [0.05, 0.02, 0.01], size: [0.02, 0.02, 0.02]}}
    motion: {velocity: [0, -0.2, 0], spin: [0, 0, 1]}
sweep:
  random: {grippers.0.at: {uniform: [0, 1]}, rods.0.material.density: {uniform: [500, 1000]}}
  samples: 9
"""
FREE = ["bodies.0.mass=0.01", "bodies.0.initial.velocity=[0,-0.3,0]"]
BALL = "{sphere: {center: [0.15, 0.03, 0.02], radius: 0.02}}"
JELLY = f"{{shape: {BALL}, material: {{youngs_modulus: 3000}}}}"
SOFT = [f"soft_bodies=[{JELLY}]", "solver.cell=0.02", "sweep.samples=2"]
GRADIENT = ["gradient.targets=[{point: [0, 0, 0], frames: all}]", "time.dt=0.0002"]


@pytest.mark.parametrize(
    "overrides", [["precision=single"], [*FREE, *GRADIENT]], ids=["single", "gradient"]
)
def test_batches_threads_ranks_and_the_emulated_card_give_the_same_bits(overrides):
    run = ["run", write("scene.yaml", SCENE), *overrides]
    lissom(*run, "-o", "batch", "--threads", 1)
    assert counters("batch")["phases"]["case.start"]["calls"] < 4
    lissom(*run, "--case", 7, "-o", "alone")
    with dataset("batch") as batch, trajectory("alone") as alone:
        assert len({case["constants/grippers/vertex"][0] for case in batch["cases"].values()}) > 3
        assert bits(batch["cases/000007"]).items() <= bits(alone).items()
    lissom(*run, "-o", "threads", "--threads", 2)
    assert_same_data("threads", "batch")
    lissom(*run, "-o", "ranks", "--threads", 1, ranks=2, tcp=True)
    assert_same_data("ranks", "batch")
    lissom(*run, "sweep.samples=2", "-o", "card", "--device", "cuda", program=EMULATED)
    with dataset("batch") as batch, dataset("card") as card:
        assert bits(card["cases"]).items() <= bits(batch["cases"]).items()


def checkpoints():
    return set(Path("out/unfinished/checkpoints").glob("*.checkpoint"))


@pytest.mark.parametrize(
    "overrides",
    [
        [*FREE, *SOFT, "time.duration=0.6", "precision=single"],
        [*GRADIENT, "time.duration=1.5", "sweep.samples=2"],
        ["solver.method=implicit", "time={dt: 0.005, duration: 1}", "sweep=null"],
    ],
    ids=["batch", "gradient", "implicit"],
)
def test_a_run_goes_on_from_a_signal_and_a_kill(overrides):
    arguments = ["run", write("scene.yaml", SCENE), *overrides, "--threads", 1]
    lissom(*arguments, "-o", "alone")
    arguments += ["checkpoint.every_seconds=0.001", "-o", "out"]
    with started(*arguments) as process:
        wait_for(checkpoints, process)
        process.send_signal(signal.SIGUSR1)
        ended(process, 75)
    before = checkpoints()
    with started(*arguments) as process:
        wait_for(lambda: checkpoints() - before, process)
        kill(process)
    lissom(*arguments, "checkpoint.every_seconds=300")
    assert_same_data("out", "alone")
