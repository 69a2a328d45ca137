"""Tubes, planes, vortex particles and 2D point vortices, as a user runs them."""

import signal
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from programs import (
    EMULATED,
    EXAMPLES,
    ROOT,
    assert_same_data,
    ended,
    lissom,
    results,
    started,
    trajectory,
    wait_for,
    write,
)

SCENES = ROOT / "configs" / "papers" / "vortex_segments"
PLANAR = EXAMPLES / "point_vortices.yaml"
TUBE = """kind: vortex
time: {steps: 0}
core_radius: 0.02
tubes:
  - {curve: {from: [0, 0, -50], to: [0, 0, 50]}, circulation: 2, segments: 20000}
planes:
  - {name: middle, corner: [-1, -1, 0], side_a: [2, 0, 0], side_b: [0, 2, 0]}
probes: {points: [[1, 0, 0]]}
"""


def test_a_scattered_tube_acts_from_outside_as_its_filament_does():
    sweep = "sweep.grid={tubes.0.scatter: [null, {radius: 0.05, length: 0.2}], seed: [0, 1]}"
    lissom("run", write("tube.yaml", TUBE), sweep, "-o", "out")
    rows = results("out")
    for row in rows:
        assert float(row["circulation_middle"]) == pytest.approx(2, rel=5e-3)
        # Forty segments share the circulation of a section.
        assert float(row["crossing_middle"]) == pytest.approx(2, rel=2 / 40)
    assert rows[0]["impulse"] == rows[1]["impulse"]
    assert rows[2]["impulse"] != rows[3]["impulse"]


def test_a_closed_curve_from_a_file_is_scaled_and_closed():
    write("square.csv", "x,y,z\n0,0,0\n10,0,0\n10,10,0\n0,10,0\n")
    tubes = "tubes=[{curve: {file: square.csv, closed: true, scale: 0.1}, segments: 40}]"
    lissom("run", write("tube.yaml", TUBE), tubes, "-o", "out")
    (row,) = results("out")
    assert (float(row["length"]), float(row["impulse"])) == pytest.approx((4, 1))


def test_merging_is_what_reconnects_two_filaments():
    lissom("run", EXAMPLES / "reconnection.yaml", "precision=single", "-o", "merged")
    with trajectory("merged") as file:
        across, between = (file[f"series/circulation_{n}"][()] for n in ("across", "between"))
        assert_allclose(file["series/crossing_across"][[0, -1]], [1, 0], atol=0.02)
    assert across[0] > 0.85 > 0.05 > abs(across[-1])
    assert between[0] < 0.1 < 0.95 < between[-1]
    # The two planes meet on one line, so what leaves one passes through the other.
    assert_allclose(across + between, 1, atol=0.05)

    unmerged = ["precision=single", "reseeding=null", "time.duration=8"]
    lissom("run", EXAMPLES / "reconnection.yaml", *unmerged, "-o", "unmerged")
    assert float(results("unmerged")[0]["crossing_across"]) == pytest.approx(1, abs=0.02)


def test_particles_leapfrog_with_the_period_of_smooth_rings():
    period = ["time={dt: 0.04289922, steps: 100}", "output.every=100"]
    lissom("run", EXAMPLES / "leapfrog.yaml", "model=particles", *period, "-o", "out")
    with trajectory("out") as file:
        first, last = file["fields/particles/position"][()]
        assert file["fields/particles/strength"].shape == (2, 512, 3)
    assert_allclose(last - first, np.tile([0, 0, 2.176591], (512, 1)), atol=2e-3)


def test_point_vortices_keep_their_energy_and_impulse():
    lissom("run", PLANAR, "probes={points: [[0, 0, 0]]}", "freestream=[1, 0, 0]", "-o", "out")
    with trajectory("out") as file:
        positions = file["fields/vortices/position"][()]
        circulations = file["constants/vortices/circulation"][()]
        assert_allclose(file["fields/probes/velocity"][0], [[1 + 3 / np.pi, 0, 0]])
        assert_allclose(file["series/impulse"][()], [[3, 0, 0]] * len(positions), atol=1e-11)
    i, j = np.triu_indices(4, 1)
    distances = np.linalg.norm(positions[:, i] - positions[:, j], axis=-1)
    energy = np.log(distances) @ (circulations[i] * circulations[j])
    assert np.ptp(energy) < 1e-7
    assert np.ptp(positions[:, 0, 1]) > 0.49


@pytest.fixture(params=["planar", "particles"])
def cloud(request):
    """The arguments that run some hundreds of elements of either model."""
    rows = np.random.default_rng(0).normal(size=(200, 3))
    np.savetxt("cloud.csv", rows, delimiter=",", header="x,y,circulation", comments="")
    if request.param == "planar":
        return ["run", PLANAR, "point_vortices={file: cloud.csv}", "time.dt=1.0e-3"]
    smoke = ["model=particles", "decay=100", "emitters.0.per_step=20", "tracers.0.per_step=1"]
    return ["run", SCENES / "cigarette.yaml", *smoke]


def test_the_same_bits_on_cuda(cloud):
    lissom(*cloud, "time.steps=8", "-o", "cpu")
    lissom(*cloud, "time.steps=8", "--device", "cuda", "-o", "cuda", program=EMULATED)
    assert_same_data("cuda", "cpu")


def test_the_same_bits_after_resuming_on_more_ranks(cloud):
    arguments = [*cloud, "time.steps=1500", "output.every=500", "checkpoint.every_seconds=0.01"]
    lissom(*arguments, "-o", "whole")
    with started(*arguments, "-o", "resumed") as process:
        wait_for(lambda: any(Path("resumed").rglob("checkpoints/*")), process)
        process.send_signal(signal.SIGTERM)
        ended(process, 75)
    assert "resuming at step" in lissom(*arguments, "-o", "resumed", ranks=2).stderr
    assert_same_data("resumed", "whole")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("tubes.0.curve.to=null", "only one of from and to"),
        ("tubes.0.curve.to=[0, 0, -50]", "has length 0"),
        ("tubes.0.curve.closed=true", "has 2 points; expected at least 3"),
        (
            "tubes=[{curve: {points: [[0,0,0],[1,0,0],[0,1,0]], closed: true, "
            "bend: {amplitude: [0,0,1], waves: 1.5}}}]",
            "a whole number",
        ),
        ("tubes.0.scatter={radius: 0.1, length: 40}", "a third of the curve's length"),
        ("planes.0.side_b=[-1, 0, 0]", "has no area"),
        ("planes.0.side_a=[1.0e+6, 0, 0]", "is too long"),
        ("planes.0.name=a/b", "lower-case letters"),
        ("core_radius=0", "core_radius"),
        ("point_vortices={points: [{position: [0, 0]}]}", "tubes cannot be used with point_"),
    ],
)
def test_a_bad_tube_or_plane_is_refused(change, cause):
    assert cause in lissom("check", write("tube.yaml", TUBE), change, expect=2).stderr


@pytest.mark.parametrize(
    ("config", "change", "cause"),
    [
        (PLANAR, "point_vortices.points.2.position=[0, 1]", "0 and 2 are at the same place"),
        (PLANAR, "point_vortices.points=[]", "is empty"),
        (PLANAR, "freestream=[0, 0, 1]", "expected 0 in 2D"),
        (PLANAR, "kernel=thesis", "kernel cannot be used with point_vortices"),
        (SCENES / "sphere.yaml", "model=particles", "bodies cannot be used with model: particles"),
    ],
)
def test_what_a_model_cannot_do_is_refused(config, change, cause):
    assert cause in lissom("check", config, change, expect=2).stderr


def test_particles_say_that_they_are_not_merged():
    warnings = lissom("check", EXAMPLES / "reconnection.yaml", "model=particles").stderr
    assert "do not apply to particles" in warnings
