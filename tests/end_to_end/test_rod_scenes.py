"""Rods with a floor, rigid bodies and soft bodies, and the examples of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from programs import EXAMPLES, dataset, lissom, write
from rods import MASS, STATIC, run

G = 9.81
ON_FLOOR = [f"gravity=[0,0,-{G}]", "floor={height: -0.01, friction: 0.9}"]
CUBE = """v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
"""


def test_a_rod_slides_on_the_floor_with_the_mean_friction():
    rod = run(*ON_FLOOR, "rods.0.material.friction=0.1", "rods.0.initial.velocity=[0,1,0]")
    assert_allclose(rod["series/momentum"][:, 1], MASS * (1 - 0.3 * G * rod["time"]), rtol=1e-6)
    assert rod["peak_penetration"] < 1e-6


def test_a_rod_and_a_free_mesh_keep_their_momentum():
    write("cube.obj", CUBE)
    cube = "{shape: {file: cube.obj, scale: 0.1, center: [0.3, 0.07, 0]}, density: 200, cells: 16}"
    rod = run(f"bodies=[{cube}]", "rods.0.initial.velocity=[0,1,0]", "time.dt=0.0005")
    assert_allclose(rod["bodies/mass"], [0.2])
    assert rod["series/body_velocity"][-1, 0, 1] > 0.2
    assert_allclose(rod["series/momentum"], [[0, MASS, 0]] * 6, atol=1e-12)


def test_a_driven_body_follows_its_motion_past_half_a_turn():
    motion = "{velocity: [0, 0, 1], spin: [0, 40, 30], pivot: [0, 1, 0]}"
    rod = run(
        f"bodies=[{{shape: {{sphere: {{center: [0, 1, 0.1], radius: 0.1}}}}, motion: {motion}}}]"
    )
    t = rod["time"]
    assert_allclose(rod["series/body_position"][:, 0].T, [0 * t, 1 + 0 * t, t], atol=1e-12)
    angles = (50 * t + np.pi) % (2 * np.pi) - np.pi
    assert_allclose(rod["series/body_rotation"][:, 0], np.outer(angles, [0, 0.8, 0.6]), atol=1e-6)
    assert_allclose(np.linalg.norm(rod["bodies/vertices"] - [0, 0, 0.1], axis=1), 0.1)


def test_a_driven_body_deflects_a_beam_at_equilibrium():
    post = "{shape: {cylinder: {center: [0.9, -0.03, 0], radius: 0.02, height: 0.1}}"
    rod = run(
        *STATIC, "rods.0.root=clamped", f"bodies=[{post}, motion: {{velocity: [0, 0.01, 0]}}}}]"
    )
    assert rod["vertices/position"][1, 9, 1] == pytest.approx(0.01, rel=0.01)


def test_dragged_ropes_stay_out_of_the_post_and_so_do_their_grippers():
    overrides = ["sweep.samples=8", "sweep.random={grippers.0.at: {uniform: [0.4, 0.6]}}"]
    lissom("run", EXAMPLES / "dragged_ropes.yaml", *overrides, "-o", "out", "--threads", 1)
    with dataset("out") as file:
        cases = list(file["cases"].values())
        x = np.array([case["fields/vertices/position"] for case in cases])
        assert cases[0]["series/action"].shape == (101, 1, 3)
    assert (x.shape, x.dtype) == ((8, 101, 41, 3), np.float32)
    gaps = np.linalg.norm(x[..., :2] - [0, 0.06], axis=-1) - 0.025
    assert abs(gaps[x[..., 2] < 0.05].min()) < 1e-3
    assert x[..., 2].min() > 0.0049


def test_a_capstan_holds_below_its_ratio_and_slips_above():
    lissom("run", EXAMPLES / "capstan.yaml", "-o", "out", "--threads", 1)
    with dataset("out") as file:
        speeds = [-case["fields/vertices/velocity"][-1, -1, 1] for case in file["cases"].values()]
    assert abs(speeds[0]) < 1e-4
    assert speeds[1] > 0.02


def test_a_slingshot_knocks_the_cube_away():
    shot = run(config=EXAMPLES / "slingshot.yaml")
    assert "warning" not in shot["stderr"]
    assert_array_equal(shot["bodies/freedom"], [2, 2])
    cube = shot["series/body_position"][:, 1, 1]
    assert_allclose(cube[shot["time"] < 0.5], 0.3, atol=1e-6)
    assert cube[-1] > 0.4


def test_a_rod_and_a_soft_body_keep_their_momentum():
    shape = "{sphere: {center: [0.3, 0.07, 0], radius: 0.05}}"
    ball = f"{{shape: {shape}, material: {{youngs_modulus: 10000}}}}"
    rod = run(f"soft_bodies=[{ball}]", "solver.cell=0.025", "rods.0.initial.velocity=[0,1,0]")
    assert rod["particles/volume"].sum() == pytest.approx(4 / 3 * np.pi * 0.05**3)
    assert_allclose(
        rod["series/soft_body_position"][:, 0], rod["particles/position"].mean(axis=1), atol=1e-14
    )
    assert rod["particles/velocity"][-1, :, 1].mean() > 0.1
    assert_allclose(rod["series/momentum"], [[0, MASS, 0]] * 6, atol=1e-9)


@pytest.mark.full
def test_a_rope_gathers_dough_and_a_block():
    scene = run(config=EXAMPLES / "gather_dough.yaml")
    assert "warning" not in scene["stderr"]
    assert scene["series/soft_body_position"][-1, 0, 1] < -0.05
    assert scene["series/body_position"][-1, 0, 1] < -0.05


def writhe(x):
    """Gauss's integral, edge by edge. A strand that passes another changes it by 2."""
    edges, apart = np.diff(x, axis=0), (x[1:] + x[:-1])[:, None] / 2 - (x[1:] + x[:-1]) / 2
    distances = np.linalg.norm(apart, axis=-1) + np.eye(len(edges))
    return np.sum((np.cross(edges[:, None], edges) * apart).sum(axis=-1) / distances**3) / (
        4 * np.pi
    )


def test_a_knot_tightens_and_stays_a_knot():
    knot = run(config=EXAMPLES / "overhand_knot.yaml")
    assert "warning" not in knot["stderr"]
    x = knot["vertices/position"]
    assert np.linalg.norm(x[-1, -1] - x[-1, 0]) > 0.75 * knot["length"]
    assert_allclose([abs(writhe(frame)) for frame in x[::5]], 3.2, atol=0.5)
