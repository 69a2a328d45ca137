"""Vortex runs, against values from the mathematics and against a sum in NumPy."""

import os
from pathlib import Path

import numpy as np
import pytest
from programs import (
    EMULATED,
    EXAMPLES,
    assert_same_data,
    counters,
    lissom,
    results,
    trajectory,
    write,
)

LEAPFROG = EXAMPLES / "leapfrog.yaml"
PROBE = EXAMPLES / "velocity_probe.yaml"
HEADER = "x0,y0,z0,x1,y1,z1,circulation"


def quadrature_velocity(segments, points, core):
    """The regularised Biot-Savart integral by Gauss's rule, not by our closed formula."""
    nodes, weights = np.polynomial.legendre.leggauss(24)
    start, along = segments[:, :3], segments[:, 3:6] - segments[:, :3]
    velocity = np.zeros_like(points)
    for node, weight in zip((nodes + 1) / 2, weights / 2, strict=True):
        r = points[:, None] - (start + node * along)
        factor = weight * segments[:, 6] / (4 * np.pi * ((r * r).sum(-1) + core**2) ** 1.5)
        velocity += (factor[..., None] * np.cross(along, r)).sum(1)
    return velocity


def write_cloud(name, count):
    random = np.random.default_rng(count)
    start = random.uniform(-1, 1, (count, 3))
    end = start + random.normal(0, 0.03, (count, 3))
    segments = np.column_stack([start, end, random.normal(0, 0.01, count)])
    np.savetxt(name, segments, delimiter=",", header=HEADER, comments="")
    return segments


def test_leapfrogging_rings_keep_their_impulse_and_their_period():
    lissom("run", LEAPFROG, "output.every=1")
    with trajectory("runs/leapfrog") as file:
        assert file["fields/segments/start"].shape == (601, 512, 3)
        assert file["fields/segments/start"].attrs["units"] == "m"
        np.testing.assert_array_equal(file["time"], 0.02 * np.arange(601))
        np.testing.assert_allclose(file["series/impulse"][:, 2], 4.272137, rtol=1e-4)
        start, end = file["fields/segments/start"][()], file["fields/segments/end"][()]
    np.testing.assert_array_equal(end[:, :256], np.roll(start[:, :256], -1, axis=1))
    # The rings are coplanar again after each half period.
    gap = start[:, 256, 2] - start[:, 0, 2]
    k = np.flatnonzero(gap[1:-1] * gap[2:] < 0)[1] + 1
    assert 0.02 * (k + gap[k] / (gap[k] - gap[k + 1])) == pytest.approx(4.290314, rel=1e-5)


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        ("rosenhead_moore", (-0.11390549323951, 0.34171647971854, 0)),
        ("thesis", (-0.09883244653399, 0.29649733960198, 0)),
    ],
)
def test_a_probe_reads_the_velocity_of_one_segment(kernel, expected):
    lissom("run", PROBE, f"kernel={kernel}", "freestream=[0,0,2]", "-o", "out")
    with trajectory("out") as file:
        assert list(file["step"]) == [0]
        velocity = file["fields/probes/velocity"][0, 0]
    np.testing.assert_allclose(velocity, np.add(expected, [0, 0, 2]), rtol=1e-12)
    phase = counters("out")["phases"]["vortex.sum"]
    assert (phase["unit"], phase["work"]) == ("pairs", 3)


def test_twenty_thousand_segments_of_a_user_run_on_two_ranks():
    segments = write_cloud("my.csv", 20_000)
    points = segments[:20, :3]
    arguments = ["segments.file=my.csv", f"probes.points={points.tolist()}", "time.steps=1"]
    arguments += ["summation.method=direct"]
    result = lissom("run", EXAMPLES / "my_segments.yaml", *arguments, "-o", "out", ranks=2)
    assert "ranks 2, threads" in result.stderr
    assert "device cpu, precision single" in result.stderr

    expected = quadrature_velocity(segments, points, 0.1)
    with trajectory("out") as file:
        assert file["fields/segments/start"].dtype == np.float32
        velocity = file["fields/probes/velocity"][()]
        start = file["fields/segments/start"][:, :20]
    assert np.linalg.norm(velocity[0] - expected) < 1e-5 * np.linalg.norm(expected)
    # One short step moves an end by its velocity, to first order.
    moved = (start[1] - start[0]) / 0.01
    assert np.linalg.norm(moved - expected) < 1e-2 * np.linalg.norm(expected)
    assert counters("out")["phases"]["vortex.sum"]["work"] == 20_000 * (4 * 40_000 + 2 * 20)


@pytest.fixture
def mixed_scene():
    write_cloud("cloud.csv", 101)
    return write(
        "mixed.yaml",
        f"extends: {LEAPFROG}\ntime: {{steps: 5}}\noutput: {{every: 2}}\n"
        "rings: [{segments: 70, axis: [1, 2, 3]}]\nsegments: {file: cloud.csv}\n"
        "probes: {points: [[0, 0, 1], [1, 1, 1]]}\nfreestream: [0.1, 0, 0]\n",
    )


@pytest.mark.parametrize("precision", ["single", "double"])
def test_ranks_threads_and_emulated_cuda_give_the_same_bits(mixed_scene, precision):
    run = ["run", mixed_scene, f"precision={precision}", "-o"]
    lissom(*run, "reference", "--threads", 1)
    for ranks, threads in [(1, 2), (2, 1), (3, 2)]:
        folder = f"cpu-{ranks}-{threads}"
        lissom(*run, folder, "--threads", threads, ranks=ranks, tcp=ranks == 3)
        assert_same_data(folder, "reference")
        assert ("comm.gather" in counters(folder)["phases"]) == (ranks > 1)
    for ranks in (1, 2):
        lissom(*run, f"cuda-{ranks}", "--device", "cuda", program=EMULATED, ranks=ranks)
        assert counters(f"cuda-{ranks}")["device"] == "cuda"
        assert_same_data(f"cuda-{ranks}", "reference")


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_run_that_overflows_names_step_and_segment_and_keeps_its_frames(ranks):
    # Single precision ends at 3.4e38, which the stream passes in step 4.
    rings = "rings=[{segments: 20}, {segments: 20}]"
    scene = [rings, "freestream=[0,0,1e37]", "time.dt=10", "precision=single", "output.every=1"]
    result = lissom("run", LEAPFROG, *scene, "-o", "out", expect=3, ranks=ranks)
    [row] = results("out")
    assert row["status"] == "failed"
    assert row["message"] == "step 4: segment 0 is not finite"
    assert row["message"] in result.stderr
    with trajectory("out") as file:
        assert list(file["step"]) == [0, 1, 2, 3]
        assert np.isfinite(file["fields/segments/start"]).all()


def test_a_probe_that_reads_no_number_fails_the_run():
    result = lissom("run", PROBE, "precision=single", "freestream=[1e39,0,0]", expect=3)
    assert "step 0: probes/velocity is not finite at element 0" in result.stderr


def test_long_segments_in_single_precision_are_warned_of():
    assert "lose digits" in lissom("check", PROBE, "precision=single", "core_radius=0.01").stderr
    assert "lose digits" not in lissom("check", PROBE, "core_radius=0.01").stderr


def test_a_step_too_long_for_2d_vortices_or_for_a_body_is_warned_of():
    pair = "point_vortices: {points: [{position: [0, 0]}, {position: [1, 0], circulation: -2}]}"
    config = write("2d.yaml", f"kind: vortex\ncore_radius: 0.1\ntime: {{steps: 1}}\n{pair}")
    assert "stability limit of 0.085 s" in lissom("check", config, "time.dt=0.1").stderr
    assert "warning" not in lissom("check", config, "time.dt=auto").stderr
    sphere = EXAMPLES / "sphere_flow.yaml"
    assert "that the bodies or forces set" in lissom("check", sphere, "time.dt=3").stderr
    assert "warning" not in lissom("check", sphere, "time.dt=0.1").stderr


def test_walls_that_cannot_be_solved_fail_even_a_run_of_no_steps():
    # Flat walls that are a tenth of an edge apart.
    boxes = [
        {
            "shape": {"box": {"center": [x, 0, 0], "size": [2, 2, 2]}},
            "condition": "shedding",
            "faces": 300,
        }
        for x in (0, 2.045)
    ]
    scene = [EXAMPLES / "sphere_flow.yaml", f"bodies={boxes}", "core_radius=0.22"]
    assert "did not settle" in lissom("run", *scene, expect=3).stderr


def test_memory_does_not_grow_with_the_frames():
    # Many probes make large frames cheaply: 480 kB each.
    np.savetxt("grid.csv", np.random.default_rng(0).random((20_000, 3)), delimiter=",")
    scene = ["run", PROBE, "probes.file=grid.csv", "time.dt=0.1", "--threads", 1]
    no_quarantine = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"}
    for steps in (30, 300):
        lissom(*scene, f"time.steps={steps}", "-o", steps, env=no_quarantine)
    assert Path("300/trajectory.vtkhdf").stat().st_size > 140e6
    assert counters("300")["peak_rss_bytes"] - counters("30")["peak_rss_bytes"] < 10e6
