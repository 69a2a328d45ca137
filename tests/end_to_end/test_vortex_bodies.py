"""Solid bodies, from the config to the stored case."""

import numpy as np
import pytest
from programs import EXAMPLES, assert_same_data, lissom, results, trajectory, write

FLOW = EXAMPLES / "sphere_flow.yaml"
WAKE = EXAMPLES / "sphere_wake.yaml"

CORNERS = "".join(f"v {x} {y} {z}\n" for x in (0, 20) for y in (0, 20) for z in (0, 40))
WALLS = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]


def brick(walls=WALLS):
    return write("brick.obj", CORNERS + "".join(f"f {wall}\n" for wall in walls))


def test_sphere_flow_is_potential_flow():
    lissom("run", FLOW, "-o", "out")
    with trajectory("out") as case:
        velocity = case["fields/probes/velocity"][0]
        assert velocity == pytest.approx(np.array([[0, 0, 1.148148], [0, 0, 0.875]]), abs=1e-3)
        assert case["series/bound_impulse"][0, 2] == pytest.approx(-2 * np.pi, rel=0.005)
        assert case["constants/bodies/faces"].shape == (320, 3)


def test_a_translating_sphere_is_a_dipole_and_its_surface_is_stored():
    motion = "bodies.0.motion={velocity: [1, 0, 0], spin: [0, 0.5, 0]}"
    probes = "probes.points=[[3, 0, 0], [1, 2, 0]]"
    time = "time={dt: 0.5, steps: 2}"
    lissom("run", FLOW, motion, probes, time, "freestream=[0, 0, 0]", "-o", "out")
    with trajectory("out") as case:
        velocity = case["fields/probes/velocity"][-1]
        assert velocity == pytest.approx(np.array([[1 / 8, 0, 0], [-1 / 16, 0, 0]]), abs=1e-3)
        assert case["series/body_position"][-1].tolist() == [[1, 0, 0]]
        assert case["series/body_rotation"][-1].tolist() == [[0, 0.5, 0]]
        assert np.linalg.norm(case["constants/bodies/vertices"], axis=1) == pytest.approx(1)


def test_the_wake_of_a_sphere_stays_bounded():
    lissom("run", WAKE, "precision=single", "-o", "out")
    with trajectory("out") as case:
        offsets = case["fields/segments/offsets"][1:]
        frames = np.split(np.abs(case["fields/segments/circulation"][()]), offsets[:-1])[1:]
        peaks = np.array([frame.max() for frame in frames])
        # A sheet that stops a stream U carries 1.5 U h on an edge.
        assert peaks.max() < 2 * 1.5 * 0.3
        assert peaks[-5:].max() < 1.5 * peaks[5:10].max()
        assert 1000 < len(frames[-1]) < 3000
        assert case["series/wall_residual"][()].max() < 0.1
        ends = case["fields/segments/end"][offsets[-2] :]
        assert np.linalg.norm(ends, axis=1).min() > 1
        assert ends[:, 2].max() > 4


def test_two_spheres_a_third_of_an_edge_apart_hold_the_fluid_to_their_walls():
    spheres = [
        {"shape": {"sphere": {"center": [x, 0, 0], "radius": 1}}, "condition": "shedding"}
        for x in (0, 2.1)
    ]
    lissom("run", WAKE, f"bodies={spheres}", "precision=single", "time.steps=10", "-o", "out")
    with trajectory("out") as case:
        # The bound of a lone sphere's wake.
        assert case["series/wall_residual"][()].max() < 0.1


def test_too_little_decay_for_a_wake_is_warned_of():
    spin = "bodies.0.motion={spin: [0, 0.5, 0]}"
    cube = ["bodies.0.shape={box: {size: [2, 2, 2]}}", "bodies.0.faces=300", "core_radius=0.22"]
    # Half of: the stream, and twice the wall's normal speed at the outermost face, 0.5 * 13 / 15.
    assert "need about 0.93" in lissom("check", WAKE, *cube, spin).stderr
    assert "may run away" in lissom("check", WAKE, "decay=0").stderr
    for changes in ([spin], cube, [*cube, spin, "decay=0.93"]):
        assert "warning" not in lissom("check", WAKE, *changes).stderr


def test_a_wake_has_the_same_bits_on_three_ranks():
    changes = ["time.steps=5", "bodies.0.motion={spin: [0.5, 0, 0]}"]
    lissom("run", WAKE, *changes, "-o", "one")
    lissom("run", WAKE, *changes, "-o", "three", ranks=3)
    assert_same_data("three", "one")


def test_a_file_is_turned_remeshed_and_placed():
    brick([wall[::-1] for wall in WALLS])
    placed = "scale: 0.05, center: [0, 5, 0], rotate: {axis: [0, 1, 0], angle_deg: 90}"
    log = lissom("run", FLOW, f"bodies.0.shape={{file: brick.obj, {placed}}}", "-o", "file").stderr
    assert "inside out" in log
    assert "remeshed from 12 faces" in log
    lissom("run", FLOW, "bodies.0.shape={box: {center: [0, 5, 0], size: [2, 1, 1]}}", "-o", "box")
    with trajectory("file") as file, trajectory("box") as box:
        points = file["constants/bodies/vertices"][()] + file["series/body_position"][0, 0]
        assert points.min(axis=0) == pytest.approx([-1, 4.5, -0.5])
        assert points.max(axis=0) == pytest.approx([1, 5.5, 0.5])
        impulse = box["series/bound_impulse"][0, 2]
        assert file["series/bound_impulse"][0, 2] == pytest.approx(impulse, rel=0.02)


def test_an_open_mesh_is_refused_with_its_open_edges():
    brick(WALLS[1:])
    message = lissom("check", FLOW, "bodies.0.shape={file: brick.obj}", expect=2).stderr
    assert "brick.obj: the mesh has 4 open edges" in message


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("bodies.0.faces=100000", "<= 5120"),
        ("bodies.0.shape={box: {size: [1, 1, 0.001]}}", "too thin"),
        ("bodies.0.shape={box: {size: [1, 0, 1]}}", "three lengths > 0"),
        ("bodies.0.shape.scale=2", "places a file"),
        ("bodies.0.shape.sphere.radius=1e200", "m across"),
        ("bodies=[{shape: {sphere: {radius: 1}}}, {shape: {sphere: {radius: 1}}}]", "overlaps"),
        ("bodies.0.motion={swing: {axis: [0, 0, 0], amplitude_deg: 9, period: 1}}", "is zero"),
    ],
)
def test_a_body_that_cannot_be_solved_is_refused(change, cause):
    assert cause in lissom("check", FLOW, change, expect=2).stderr


def test_a_collision_fails_the_case():
    still = "{shape: {sphere: {radius: 1}}, faces: 80}"
    ball = "{sphere: {center: [5, 0, 0], radius: 1}}"
    moving = f"{{shape: {ball}, faces: 80, motion: {{velocity: [-1, 0, 0]}}}}"
    time = "time={dt: 0.8, steps: 9}"
    lissom("run", FLOW, f"bodies=[{still}, {moving}]", time, "-o", "out", expect=3)
    assert "bodies 0 and 1 overlap" in results("out")[0]["message"]
