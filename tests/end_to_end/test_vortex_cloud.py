"""Reseeding, emitters, forces, tracers, limits and the time step, as a user meets them."""

import signal
from pathlib import Path

import numpy as np
import pytest
from programs import (
    EMULATED,
    EXAMPLES,
    assert_same_data,
    ended,
    lissom,
    results,
    started,
    trajectory,
    wait_for,
    write,
)

RING = "rings: [{segments: 32}]\n"

WAKE = """
freestream: [0, 0, 1]
summation: {method: tree, tolerance: 1.0e-2}
bodies: [{shape: {sphere: {radius: 1}}, faces: 80, condition: shedding}]
decay: 0.5
emitters: [{region: {ball: {center: [2, 0, 0], radius: 0.5}}, length: 0.3, circulation: 0.1}]
forces: [{region: {ball: {center: [-2, 0, 0], radius: 0.2}}, acceleration: [0, 0, 1], spacing: 0.5}]
tracers: [{region: {cylinder: {center: [0, 0, -2], radius: 1}}, per_step: 1}]
probes: {points: [[0, 0, 3]]}
reseeding:
  max_length: 0.9
  merge: {distance: 0.3, parallel_deg: 30}
  min_circulation: 1.0e-3
  keep: {box: {min: [-4, -4, -4], max: [4, 4, 4]}}
"""


def scene(text, dt=0.01, steps=10, core=0.1):
    head = f"kind: vortex\ncore_radius: {core}\ntime: {{dt: {dt}, steps: {steps}}}\n"
    return write("scene.yaml", head + text)


def run(config, *arguments, out="out", **options):
    return lissom("run", config, *arguments, "-o", out, **options)


def read(path, out="out"):
    with trajectory(out) as file:
        return file[path][()]


def frame(field, number=-1, out="out"):
    """Of a set whose count changes."""
    offsets = read(f"fields/{field.split('/')[0]}/offsets", out)
    return np.split(read(f"fields/{field}", out), offsets[1:-1])[number]


def write_segments(rows):
    lines = ["x0,y0,z0,x1,y1,z1,circulation", *(",".join(map(str, row)) for row in rows)]
    write("segments.csv", "\n".join(lines) + "\n")
    return "segments: {file: segments.csv}\n"


def circulation_through_right_half(number):
    """Through the plane y = 0 where x > 0, as the mean over a slab of thickness 0.6."""
    start, end = frame("segments/start", number), frame("segments/end", number)
    within = np.clip(end[:, 1], -0.3, 0.3) - np.clip(start[:, 1], -0.3, 0.3)
    return (frame("segments/circulation", number) * within)[start[:, 0] > 0].sum() / 0.6


def test_colliding_rings_reconnect_and_the_impulse_is_accounted_for():
    run(EXAMPLES / "ring_collision.yaml")
    impulse = read("series/impulse")
    # An independent implementation ends with 378 segments and 10% more impulse.
    assert read("series/segments")[-1] == pytest.approx(378, rel=0.02)
    assert impulse[-1, 2] / impulse[0, 2] == pytest.approx(1.10, abs=0.005)
    # The right ring crosses that half plane both ways, and one ring made of both crosses it once.
    assert circulation_through_right_half(0) == pytest.approx(0, abs=1e-12)
    assert circulation_through_right_half(-1) == pytest.approx(1, abs=0.05)
    assert np.abs(read("series/impulse_by_split")).max() < 1e-12
    assert list(np.diff(read("fields/segments/offsets"))) == list(read("series/segments"))
    row = results("out")[0]
    changes = [int(row[f"segments_by_{name}"]) for name in ("split", "merge", "delete")]
    assert 256 + sum(changes) == int(row["segments"])


def test_colliding_rings_only_stretch_without_merging():
    # Later, the count and the impulse depend on how rounding breaks the mirror symmetry.
    run(EXAMPLES / "ring_collision.yaml", "reseeding.merge=null", "time.steps=300")
    impulse = read("series/impulse")[:, 2]
    # From an independent implementation.
    assert read("series/segments")[-1] == 544
    assert impulse[-1] / impulse[0] == pytest.approx(1 - 0.00262, abs=1e-5)


def test_the_accounts_add_up_where_nothing_moves():
    # The segments are so weak that their own motion changes the impulse by a part in 1e12.
    text = """
decay: 3
emitters: [{region: {ball: {radius: 1}}, per_step: 200, length: 0.2, circulation: 1.0e-12}]
reseeding:
  max_length: 0.15
  merge: {distance: 0.1}
  min_circulation: 3.0e-13
  keep: {ball: {radius: 0.9}}
"""
    run(scene(text, steps=4))
    impulse = read("series/impulse")
    parts = [read(f"series/impulse_by_{n}") for n in ("emit", "decay", "merge", "delete", "cull")]
    scale = np.abs(impulse).max()
    assert all(np.abs(part).max() > 1e-4 * scale for part in parts)
    np.testing.assert_allclose(sum(parts), impulse, rtol=0, atol=1e-10 * scale)


def test_decay_is_exponential_and_keeps_the_shapes():
    run(scene(RING + "decay: 2\n"))
    expected = np.outer(np.exp(-2 * read("time")), np.ones(32))
    np.testing.assert_allclose(read("fields/segments/circulation"), expected, rtol=1e-14)


def test_an_emitter_fills_its_region_until_decay_balances_it():
    config = scene(
        """
freestream: [0, 0, 1]
decay: 46
emitters: [{region: {cylinder: {radius: 0.5}}, per_step: 20, length: 0.05, circulation: 0.01}]
reseeding: {min_circulation: 1.0e-4}
""",
        steps=14,
    )
    run(config)
    # A segment falls below a hundredth after ln(100) / 0.46 = 10.01 steps.
    assert list(read("series/segments")) == [20 * min(step, 11) for step in range(15)]
    start, end = frame("segments/start", 1), frame("segments/end", 1)
    np.testing.assert_allclose(np.linalg.norm(end - start, axis=1), 0.05, rtol=1e-12)
    assert np.abs(start + end)[:, 2].max() < 1e-15
    assert np.linalg.norm(start + end, axis=1).max() / 2 <= 0.5
    run(config, "seed=1", out="other")
    assert not np.isin(frame("segments/start", 1, "other"), start).any()


@pytest.mark.parametrize("acts_on", ["fluid", "region"])
def test_a_force_gives_a_ball_the_impulse_and_velocity_of_potential_flow(acts_on):
    text = f"""
forces:
  - region: {{ball: {{radius: 1}}}}
    acceleration: [2, -1, 2]
    spacing: 0.2
    every: 2
    acts_on: {acts_on}
probes: {{points: [[0, 0, 0]]}}
"""
    run(scene(text, dt=0.001, steps=3, core=0.1))
    parcels = read("fields/parcels/position")
    volume = 0.2**3 * parcels.shape[1]
    assert volume == pytest.approx(4 / 3 * np.pi, rel=0.06)
    gained = np.array([2, -1, 2]) * 0.002
    np.testing.assert_allclose(read("series/impulse")[1:3], [0 * gained, volume * gained])
    # The fluid outside adds half of the ball's mass. The core takes off 1.5 (0.1 / 1)^2.
    np.testing.assert_allclose(read("fields/probes/velocity")[2, 0], 2 / 3 * gained, rtol=0.03)
    moved = (parcels[3] - parcels[2]).mean(axis=0)
    expected = 2 / 3 * gained * 0.001 if acts_on == "fluid" else 0
    np.testing.assert_allclose(moved, expected, rtol=0.2)


def test_a_tracer_on_a_vertex_stays_on_it_and_labels_follow_their_tracers():
    text = """
tracers:
  - {points: [[1, 0, 0]], group: 7}
  - {region: {ball: {center: [50, 0, 0], radius: 1}}, count: 2, per_step: 1, group: 1}
  - {region: {ball: {center: [-50, 0, 0], radius: 1}}, per_step: 2, group: 2}
"""
    run(scene(RING + text, steps=2))
    position, group = frame("tracers/position"), frame("tracers/group")
    assert list(group) == [7, 1, 1, 1, 2, 2, 1, 2, 2]
    assert list(position[0]) == list(read("fields/segments/start")[-1, 0])
    assert position[0, 2] > 0
    assert (position[group == 1, 0] > 48).all()
    assert (position[group == 2, 0] < -48).all()


@pytest.mark.parametrize(
    ("region", "mean_squares"),
    [
        ("box: {min: [-1, -2, 0], max: [1, 2, 3]}", [1 / 3, 4 / 3, 3]),
        ("ball: {radius: 2}", [0.8, 0.8, 0.8]),
        ("cylinder: {radius: 2, length: 6, axis: [5, 0, 0]}", [3, 1, 1]),
        ("torus: {radius: 2, tube_radius: 1}", [2.375, 2.375, 0.25]),
    ],
)
def test_regions_are_filled_evenly(region, mean_squares):
    run(scene(RING + f"tracers: [{{region: {{{region}}}, count: 40000}}]\n", steps=0))
    found = (read("fields/tracers/position")[0] ** 2).mean(axis=0)
    # The sampling error is about 0.5%.
    np.testing.assert_allclose(found, mean_squares, rtol=0.025)


def test_the_automatic_step_follows_the_whole_tube():
    bundle = write_segments([0.001 * i, 0, -2, 0.001 * i, 0, 2, 0.04] for i in range(50))
    tube = """
tubes:
  - curve: {from: [0, 0, 0], to: [0, 0, 4]}
    circulation: 2
    segments: 400
    scatter: {radius: 0.3, length: 0.1}
"""
    for name, text in {
        "ring": "rings: [{circulation: -2}]",
        "rings": "rings: [{segments: 256}, {segments: 100}]",
        "bundle": bundle,
        "tube": tube,
    }.items():
        run(scene(text, dt="auto", steps=1), out=name)
        assert read("time", name)[1] == pytest.approx(4 * 0.1**2 / 2, rel=0.01), name


def test_a_step_above_the_limit_is_warned_of_with_the_limit():
    assert "stability limit of 0.17 s" in lissom("check", scene(RING, dt=0.18)).stderr
    assert "stability" not in lissom("check", scene(RING, dt=0.16)).stderr


def test_segments_of_zero_length_are_dropped_and_counted():
    config = scene(write_segments([[1] * 7, [0, 0, 0, 0, 0, 1, 1], [2] * 7]))
    assert "dropped 2 segments of zero length" in run(config).stderr
    assert results("out")[0]["zero_length_segments"] == "2"
    assert read("fields/segments/start").shape == (11, 1, 3)


def test_a_runaway_count_stops_the_case_and_keeps_its_frames():
    run(scene(RING + "reseeding: {max_length: 1.0e-9}\nlimits: {segments: 200}\n"), expect=3)
    message = "step 3: runaway segment count: 256 is above limits.segments, 200"
    assert results("out")[0]["message"] == message
    assert list(read("series/segments")) == [32, 64, 128]


@pytest.mark.parametrize(("limit", "circulation"), [("1.5", 1), ("auto", 600)])
def test_a_runaway_strength_stops_the_case(limit, circulation):
    text = write_segments([[0, 0, 0, 0, 0, 1, circulation]] * 2)
    text += "reseeding: {merge: {distance: 0.1, parallel_deg: 30}}\n"
    run(scene(text), f"limits.circulation={limit}", expect=3)
    assert results("out")[0]["message"].startswith("step 1: runaway strength: segment 0 has")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (["limits.segments=31"], "runaway segment count: 32 is above"),
        (["limits.segments=31", "model=particles"], "runaway particle count: 32 is above"),
        (["limits.circulation=0.9"], "has circulation 1 m^2/s, beyond limits.circulation, 0.9"),
    ],
)
def test_a_given_limit_holds_where_the_count_cannot_change(changes, cause):
    run(scene(RING), *changes, expect=3)
    assert cause in results("out")[0]["message"]


@pytest.mark.parametrize("model", ["segments", "particles"])
def test_stretching_stops_at_the_limit_of_strength(model):
    # Two rings that meet head on widen, and their elements grow stronger in proportion.
    rings = [{"center": [0, 0, z], "axis": [0, 0, -z], "segments": 64} for z in (-0.2, 0.2)]
    config = scene(f"model: {model}\nrings: {rings}\n", dt=0.02, steps=100)
    limit = 1.2 * 2 * np.sin(np.pi / 64)
    run(config, f"limits.strength={limit}", expect=3)
    assert f"runaway strength: {model[:-1]} " in results("out")[0]["message"]
    if model == "particles":
        strengths = read("fields/particles/strength")
    else:
        strengths = read("fields/segments/end") - read("fields/segments/start")
    assert 0.98 * limit < np.linalg.norm(strengths[-1], axis=-1).max() <= limit


@pytest.mark.parametrize("model", ["segments", "particles"])
def test_the_default_limits_spare_what_is_strong_from_the_start(model):
    run(scene(write_segments([[0, 0, 0, 0, 0, 1, 1.0e6]])), f"model={model}")
    assert float(results("out")[0]["impulse_change"]) == 0


def test_a_cloud_that_diverges_is_not_culled_away():
    text = "rings: [{circulation: 1.0e300}]\nreseeding: {keep: {ball: {radius: 5}}}\n"
    run(scene(text, dt=1.0e10), expect=3)
    assert "is not finite" in results("out")[0]["message"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("reseeding.keep={cylinder: {radius: 1}}", "is flat"),
        ("reseeding.keep={box: {min: [0, 0, 0], max: [1, -1, 1]}}", "below that of min"),
        ("tracers=[{region: {ball: {radius: 1}}}]", "has no tracers"),
        ("tracers=[{points: [[0, 0, 0]], per_step: 1}]", "a count but no region"),
        (
            "forces=[{region: {ball: {radius: 1}}, acceleration: [0, 0, 1], spacing: 1.0e-9}]",
            "at most 1e+07 cubes",
        ),
        ("rings.0.circulation=0", "nothing in the scene sets a limit"),
    ],
)
def test_bad_input_is_refused(override, message):
    assert message in lissom("check", scene(RING, dt="auto"), override, expect=2).stderr


def test_a_wake_has_the_same_bits_on_any_ranks_and_threads_and_across_a_restart():
    config = scene(WAKE, dt=0.2, steps=50, core=0.3)
    every = "output.every=7"
    run(config, every, "--threads", 1, out="whole")
    row = results("whole")[0]
    assert all(int(row[f"segments_by_{n}"]) != 0 for n in ("shed", "split", "merge", "cull"))

    arguments = ["run", config, every, "checkpoint.every_seconds=0.01", "-o", "resumed"]
    with started(*arguments, "--threads", 2) as process:
        wait_for(lambda: any(Path("resumed").rglob("checkpoints/*")), process)
        process.send_signal(signal.SIGTERM)
        ended(process, 75)
    assert "resuming at step" in run(config, every, "--threads", 1, out="resumed", ranks=3).stderr
    assert_same_data("resumed", "whole")


def test_a_wake_has_the_same_bits_on_emulated_cuda():
    config = scene(WAKE, dt=0.2, steps=4, core=0.3)
    run(config, "--device", "cpu", out="cpu")
    run(config, "--device", "cuda", out="cuda", program=EMULATED)
    assert_same_data("cuda", "cpu")


def test_the_sampled_error_is_stored_and_frames_do_not_change_the_motion():
    text = """
summation: {method: tree, tolerance: 1.0e-3}
rings: [{segments: 4000}]
probes: {points: [[0, 0, 1]]}
"""
    run(scene(text, steps=2))
    run(scene(text, steps=2), "output.every=2", out="sparse")
    errors = read("series/summation_error")
    assert 0 < errors[1] < 1e-3
    assert float(results("out")[0]["summation_error"]) == errors.max()
    assert (read("fields/segments/end")[-1] == read("fields/segments/end", "sparse")[-1]).all()
