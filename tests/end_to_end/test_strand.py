"""Strands as a user runs them: against mathematics, against kind rod, and on any resources."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from programs import (
    EMULATED,
    EXAMPLES,
    assert_same_data,
    bits,
    counters,
    dataset,
    ended,
    kill,
    lissom,
    results,
    started,
    trajectory,
    wait_for,
    write,
)
from rods import BEND, MASS, STATIC, run

STRAND = ["kind=strand", "time.dt=0.01"]
GRAVITY = "gravity=[0,0,-9.81]"
BEAM = EXAMPLES / "heavy_beam.yaml"
GROOM = EXAMPLES / "groom_in_wind.yaml"
FEW = "rods.0.curve.select.every=17"
STILL = ["wind=null", "rods.0.root=clamped", "bodies.0.motion=null"]


def tip(found):
    return np.array([found["tip_x"], found["tip_y"], found["tip_z"]])


def movement(found):
    """The furthest that any vertex got, over the length of its strand."""
    shifts = np.linalg.norm(found["vertices/position"] - found["vertices/position"][0], axis=-1)
    return (shifts / found["rods/length"][found["vertices/rod"]]).max()


def test_the_heavy_beam_meets_the_elastica_and_the_outputs_of_a_rod():
    strand = run("kind=strand", "rods.0.edges_per_element=1", config=BEAM)
    rod = run(config=BEAM)
    assert tip(strand) == pytest.approx([0.656354, 0, -0.700200], abs=5e-5)
    # The strand's root has the curvature of half an element further on.
    loose = {"vertices/curvature", "vertices/bending_moment", "max_curvature", "max_bending_moment"}
    shared = {name for name in strand.keys() & rod.keys() if "/" in name or name in loose}
    shared = {name for name in shared if not name.startswith("summaries")}
    assert len(shared) > 25
    for name in shared - {"series/twisting_energy", "vertices/twist", "vertices/twisting_moment"}:
        # A rod has no tension in the first frame.
        ours, theirs = (
            found[name][-1] if np.shape(found[name])[:1] == (2,) else found[name]
            for found in (strand, rod)
        )
        # Both err at second order: by up to the weight, 10, over the square of the elements.
        share = 0.03 if name.removeprefix("series/") in loose else 10 / 64**2
        assert ours == pytest.approx(theirs, abs=share * np.abs(theirs).max()), name


def test_it_agrees_with_a_rod_on_axes_profiles_natural_curvature_loads_and_masses():
    scene = [
        *STATIC,
        "gravity=[0,0.01,-0.02]",
        "rods.0.root={motion: {waypoints: [[0.5, 0,0.1,0, 1,0,0], [1, 0,0.1,0.2, 1,0.5,0]]}}",
        "rods.0.curve={arc: {radius: 0.5, angle_deg: 90, center: [-0.5, 0, 0]}}",
        "rods.0.ellipse={semi_axis_1: [0.01, 0.006], semi_axis_2: 0.015}",
        "rods.0.director=[1,0,1]",
        "rods.0.rest_shape={curvature_1: 1, curvature_2: [0, -2], twist: 0.5}",
        "rods.0.loads=[{at: 0.5, force: [0.01, 0, 0.01]}, {torque: [0.001, 0.002, 0]}]",
        "rods.0.masses=[{mass: 0.2}]",
    ]
    strand = run(*scene, "kind=strand", "rods.0.elements=40")
    rod = run(*scene, "rods.0.elements=160")
    assert strand["max_displacement"] > 0.3
    for name, error in ("vertices/position", 5e-4), ("edges/director", 2e-3):
        assert strand[name][-1] == pytest.approx(rod[name][-1], abs=error)


def test_a_tip_moment_rolls_it_into_a_circle():
    found = run(*STRAND, *STATIC, f"rods.0.loads=[{{torque: [0, 0, {2 * np.pi * BEND}]}}]")
    assert tip(found) == pytest.approx([0, 0, 0], abs=1e-8)
    assert found["series/hold_torque"][-1, 0] == pytest.approx([0, 0, -2 * np.pi * BEND])


def test_velocities_are_those_of_the_positions_and_a_load_gives_its_impulse():
    load = "rods.0.loads=[{force: [0, 0.01, 0], start: 0.01, ramp: 0.02, end: 0.05}]"
    found = run(*STRAND, "time.dt=0.001", "output.every=1", load, "rods.0.initial.spin=[0,0.1,0]")
    assert found["vertices/velocity"][0, -1] == pytest.approx([0, 0, -0.05])
    rates = np.diff(found["vertices/position"], axis=0) / 0.001
    assert found["vertices/velocity"][1:] == pytest.approx(rates, abs=2e-4)
    assert [found[f"loads/{name}"][0] for name in ("arc_length", "ramp")] == pytest.approx(
        [1, 0.02]
    )
    impulse = 0.001 * found["series/hold_force"][1:, 0, 1].sum() + 0.01 * 0.03
    assert found["series/momentum"][-1, 1] == pytest.approx(impulse, rel=1e-9)


def test_it_tells_of_an_unstable_balance_and_stiffens_only_when_asked():
    column = [*STRAND, *STATIC, GRAVITY, "rods.0.curve.to=[0,0,1]", "rods.0.elements=8"]
    column += ["rods.0.rest_shape=balanced"]
    needed = MASS * 9.81 / BEND / 7.87513
    found = run(*column)
    assert f"rods.0 needs {needed:.3g} times its stiffness" in found["stderr"]
    assert (found["unstable_rods"], found["stiffened_rods"], found["rods/stable"]) == (1, 0, 0)
    assert found["rods/bending_stiffness_needed"] == pytest.approx(needed * BEND, rel=1e-5)
    assert found["rods/critical_weight"] == pytest.approx(7.87513, rel=1e-5)
    assert found["tip_z"] < -0.5
    found = run(*column, "rods.0.stiffen=1.01")
    assert (found["unstable_rods"], found["stiffened_rods"], found["rods/stable"]) == (0, 1, 1)
    assert found["elements/stiffness"][:, 1] == pytest.approx(1.01 * needed * BEND, rel=1e-5)
    assert found["tip_z"] == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(
    "change",
    [
        "contact.preferred_shape=as_drawn",
        "contact={preferred_shape: straight, tolerance: 0.002}",
        "contact.preferred_shape=tip",
        "rods.0.fit.method=floating_tangents",
        "bodies=null",
    ],
)
def test_a_balanced_groom_stays_as_it_is_drawn(change):
    scene = [FEW, *STILL, "time.duration=0.5", "rods.0.stiffen=1.5", change]
    found = run(*scene, config=GROOM)
    assert movement(found) < 1e-9
    misses = np.linalg.norm(
        found["vertices/position"][0] - found["vertices/drawn_position"], axis=-1
    )
    errors = np.sqrt((misses.reshape(8, -1) ** 2).mean(axis=1)) / found["rods/length"]
    assert errors == pytest.approx(found["rods/fit_error"], rel=0.2)
    assert found["fit_error"] == found["rods/fit_error"].max() < 0.01
    if change.endswith("as_drawn"):
        assert (
            movement(run(FEW, *STILL, *STATIC, "rods.0.rest_shape=as_drawn", config=GROOM)) > 0.01
        )


def test_a_strand_that_moves_with_its_body_stays_on_it_until_friction_fails():
    def slip(acceleration):
        # From rest to rest, so that the start is no jerk.
        times = np.linspace(0, 0.5, 251)[1:]
        rows = [
            [t, 0, acceleration / 16 / np.pi**2 * (1 - np.cos(4 * np.pi * t)), 0] for t in times
        ]
        write("path.csv", "t,x,y,z\n" + "".join(f"{t},{x},{y},{z}\n" for t, x, y, z in rows))
        motion = "{file: path.csv, relative: true}"
        box = "{box: {center: [0.5, 0, -0.11], size: [2, 2, 0.2]}}"
        found = run(
            *STRAND,
            GRAVITY,
            "time={dt: 0.002, duration: 0.5}",
            f"bodies=[{{shape: {box}, friction: 0.9, motion: {motion}}}]",
            f"rods.0.root={{motion: {motion}}}",
            "rods.0.material.friction=0.1",
            "rods.0.rest_shape=balanced",
        )
        carried = found["series/body_position"][:, 0, 1]
        return np.abs(found["vertices/position"][:, -1, 1] - carried).max()

    assert slip(0.95 * 0.3 * 9.81) < 1e-5
    assert slip(1.2 * 0.3 * 9.81) > 1e-3


def test_a_buried_root_comes_out_of_a_mesh_and_lies_down_on_it():
    corners = "".join(f"v {x} {y} {z}\n" for x in (-1, 2) for y in (-1, 1) for z in (-1, 0.05))
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    mesh = write("block.obj", corners + "".join(f"f {face}\n" for face in faces))
    scene = [*STRAND, *STATIC, GRAVITY, "rods.0.curve.to=[1,0,0.5]", "rods.0.material.friction=1"]
    found = run(*scene, f"bodies=[{{shape: {{file: {mesh}}}, friction: 0.5}}]")
    assert found["tip_z"] == pytest.approx(0.06, abs=1e-5)


def test_the_shaken_tail_returns_to_its_drawn_shape():
    found = run(config=EXAMPLES / "shaken_tail.yaml")
    assert "warning" not in found["stderr"]
    assert found["series/max_displacement"].max() > 0.2
    assert found["max_displacement"] < 1e-4


def test_threads_ranks_and_a_sweep_give_the_same_bits():
    scene = ["run", GROOM, FEW, "time.duration=0.1"]
    scene += ["rods.0.root.motion={random_walk: {speed: 0.001, hold: 0.03}}"]
    lissom(*scene, "-o", "one", "--threads", 1)
    phases = counters("one")["phases"]
    assert [phases[f"strand.{name}"]["work"] for name in ("fit", "balance", "step")] == [8, 8, 200]
    lissom(*scene, "-o", "threads", "--threads", 3)
    assert_same_data("threads", "one")
    lissom(*scene, "-o", "ranks", "--threads", 1, ranks=3, tcp=True)
    assert_same_data("ranks", "one")
    assert counters("ranks")["phases"]["comm.gather"]["calls"] > 0
    lissom(*scene, "sweep.grid={wind.velocity.0: [0.1, 0.8]}", "-o", "sweep", "--threads", 2)
    with dataset("sweep") as sweep, trajectory("one") as one:
        assert bits(sweep["cases/000001/fields"]) == bits(one["fields"])
    assert len({row["tip_x"] for row in results("sweep")}) == 2


def test_a_run_goes_on_from_a_signal_and_a_kill_on_other_ranks():
    def checkpoints():
        return set(Path("out/unfinished/checkpoints").glob("*.checkpoint"))

    arguments = ["run", GROOM, FEW, "time.duration=3", "--threads", 1]
    lissom(*arguments, "-o", "alone")
    arguments += ["checkpoint.every_seconds=0.001", "-o", "out"]
    with started(*arguments) as process:
        wait_for(checkpoints, process)
        process.send_signal(signal.SIGUSR1)
        ended(process, 75)
    before = checkpoints()
    with started(*arguments, ranks=2) as process:
        wait_for(lambda: checkpoints() - before, process)
        kill(process)
    assert "resuming" in lissom(*arguments, "checkpoint.every_seconds=300", ranks=3).stderr
    assert_same_data("out", "alone")


def test_a_gpu_is_refused_if_asked_for_and_otherwise_left_alone():
    scene = ["run", BEAM, "kind=strand", "rods.0.elements=2", "-o", "out"]
    refused = lissom(*scene, "--device", "cuda", program=EMULATED, expect=2)
    assert "kind strand has no GPU code" in refused.stderr
    assert not Path("out").exists()
    lissom(*scene, program=EMULATED)
    assert counters("out")["device"] == "cpu"


@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_each_stage_of_a_pipeline_takes_the_device_that_it_can_use(device):
    strands = f"config: {BEAM}, set: {{kind: strand, rods.0.elements: 2}}"
    rings = f"config: {EXAMPLES / 'leapfrog.yaml'}, set: {{time.steps: 1}}"
    stages = {"a": strands, "b": rings, "c": strands, "d": rings}
    rows = "".join(f"  - {{name: {name}, {stage}}}\n" for name, stage in stages.items())
    pipeline = write("mixed.yaml", "kind: pipeline\nstages:\n" + rows)
    lissom("run", pipeline, "-o", "out", "--device", device, program=EMULATED)
    assert [counters(f"out/{name}")["device"] for name in stages] == ["cpu", "cuda"] * 2

    # The last stage must still match the GPU of the second.
    shutil.rmtree("out/d")
    refused = lissom("run", pipeline, "-o", "out", "--device", "cpu", program=EMULATED, expect=2)
    assert "out/b was begun with device" in refused.stderr
