"""Rods as a config describes them, against mechanics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from programs import EXAMPLES, lissom, results, write
from rods import BEND, MASS, STATIC, STRETCH, TWIST, run

G = 9.81
GRAVITY = f"gravity=[0,0,-{G}]"
WALK = "grippers=[{at: 0.5, motion: {random_walk: {speed: 0.2, hold: 0.04, axes: [1, 1, 0]}}}]"


def test_a_heavy_beam_nears_the_elastica_at_second_order():
    lissom("run", EXAMPLES / "heavy_beam_convergence.yaml", "-o", "out")
    tips = np.array([[float(row[f"tip_{c}"]) for c in "xz"] for row in results("out/beam")])
    errors = np.linalg.norm(tips - [0.6563538, -0.7001997], axis=1)
    assert_allclose(np.log2(errors[:-1] / errors[1:]), 2, atol=0.1)
    beam = run(config=EXAMPLES / "heavy_beam.yaml")
    assert_allclose(beam["vertices/position"][1, -1], [0.6563538, 0, -0.7001997], atol=2e-4)
    assert (beam["rods"], beam["length"]) == (1, pytest.approx(1))
    assert beam["max_displacement"] == pytest.approx(np.hypot(1 - 0.6563538, 0.7001997), abs=2e-4)


def test_a_clamp_answers_the_loads_and_the_weight():
    loads = (
        "rods.0.loads=[{force: [0, 0.002, 0], torque: [0.001, 0, 0]}, {at: 0, force: [3, 0, 0]}]"
    )
    rod = run(
        *STATIC, "gravity=[0,0,-0.02]", "rods.0.root=clamped", loads, "rods.0.masses=[{mass: 0.1}]"
    )
    x = rod["vertices/position"][1]
    weights = np.outer(rod["vertices/mass"], [0, 0, -0.02])
    assert rod["mass"] == pytest.approx(MASS + 0.1)
    assert_allclose(rod["series/hold_force"][1, 0], [-3, -0.002, 0.02 * (MASS + 0.1)], atol=1e-8)
    moment = np.cross(x, weights).sum(axis=0) + np.cross(x[-1], [0, 0.002, 0]) + [0.001, 0, 0]
    # A torque on the last edge loses nothing on its way to the clamp.
    assert_allclose(rod["series/hold_torque"][1, 0], -moment, atol=1e-8)
    assert_array_equal(rod["series/hold_force"][0], 0)


def test_driven_clamps_stretch_and_twist_a_rod():
    tip = "rods.0.tip={motion: {waypoints: [[1, 1.1, 0, 0, 8, 0, 0]]}}"
    rod = run(*STATIC, "rods.0.root=clamped", tip)
    assert_allclose(rod["edges/tension"][1], 0.1 * STRETCH, rtol=1e-6)
    assert_allclose(rod["vertices/twist"][1], 8, rtol=1e-6)
    assert_allclose(rod["series/hold_torque"][1, :, 0], [-8 * TWIST, 8 * TWIST], rtol=1e-6)
    angles = 8 * np.linspace(0.05, 0.95, 10)
    assert_allclose(
        rod["edges/director"][1].T, [0 * angles, -np.sin(angles), np.cos(angles)], atol=1e-6
    )


def test_an_inner_support_and_a_tilted_clamp_hold_a_beam():
    holds = ["rods.0.root=pinned", "rods.0.holds=[{at: 0.5}]", "rods.0.elements=40"]
    rod = run(*STATIC, *holds, "rods.0.loads=[{force: [0, 0, -1.0e-5]}]")
    assert_allclose(rod["series/hold_force"][1, :, 2], [-1e-5, 2e-5], rtol=1e-4)
    # F a^2 (a + l) / 3 EI for an overhang a beyond a span l, to second order in the edge.
    assert rod["tip_z"] == pytest.approx(-1e-5 * 0.25 / (3 * BEND), rel=3e-3)
    tilted = run(*STATIC, "rods.0.root={direction: [4, 0, 3]}")
    assert_allclose(tilted["vertices/position"][1, -1], [0.8, 0, 0.6], atol=1e-6)


@pytest.mark.parametrize("solver", [[], ["solver.method=implicit", "time.dt=0.001"]])
def test_a_load_gives_the_impulse_of_its_window(solver):
    load = "rods.0.loads=[{force: [0.3, 0, 0], start: 0.0123, ramp: 0.03, end: 0.0771}]"
    rod = run(load, "rods.0.initial={velocity: [0, 0, 2]}", *solver)
    impulse = 0.3 * (0.0771 - 0.0123 - 0.03 / 2)
    assert_allclose(rod["series/momentum"][-1], [impulse, 0, 2 * MASS], atol=1e-9)


def test_a_spinning_rod_starts_with_its_angular_momentum():
    rod = run("rods.0.initial={spin: [30, 0, 2]}")
    # The trapezoidal rule adds h^2 / 6 to the integral of x^2.
    inertia = [MASS * 0.01**2 / 2, 0, MASS * (1 / 12 + 0.1**2 / 6)]
    assert_allclose(rod["series/angular_momentum"][0], np.multiply(inertia, [30, 0, 2]), atol=1e-9)


def test_actions_lead_from_frame_to_frame_along_the_waypoints():
    write("path.csv", "t,x,y,z\n0,0,0,0\n0.05,0,0.01,0\n0.08,0,0.01,0.03\n")
    first = "{at: 1, motion: {file: path.csv, relative: true}}"
    beat = "{amplitude: [0, 0, 0.01], period: 0.2}"
    second = f"{{at: 0, motion: {{velocity: [0, 0.1, 0], oscillate: {beat}}}}}"
    rod = run(f"grippers=[{first}, {second}]", "time.duration=0.09")
    t, held = rod["time"], rod["grippers/position"]
    legs = [
        np.interp(t, [0, 0.05, 0.08], row) for row in ([1, 1, 1], [0, 0.01, 0.01], [0, 0, 0.03])
    ]
    assert_allclose(held[:, 0].T, legs, atol=1e-15)
    assert_allclose(held[:, 1].T, [0 * t, 0.1 * t, 0.01 * np.sin(10 * np.pi * t)], atol=1e-15)
    assert_allclose(rod["vertices/position"][:, rod["grippers/vertex"]], held, atol=1e-14)
    assert_array_equal(rod["series/action"], np.diff(held, axis=0, append=held[-1:]))


def test_a_gripper_bears_the_weight_until_it_lets_go():
    hanging = ["rods.0.curve={from: [0, 0, 0], to: [0, 0, -1]}", "rods.0.inextensible=true"]
    rod = run(GRAVITY, *hanging, "grippers=[{at: 0, release: 0.06}]", "solver.rounds=200")
    assert_allclose(rod["series/gripper_force"][1:, 0, 2], [MASS * G] * 3 + [0, 0], rtol=2e-3)
    assert rod["series/momentum"][-1, 2] == pytest.approx(-MASS * G * 0.04, rel=2e-3)


def test_a_walk_depends_on_neither_the_step_nor_the_frames_nor_the_duration():
    rod = run(WALK, "time={dt: 0.0005, duration: 0.2}")
    legs = np.diff(rod["grippers/position"][::2, 0], axis=0)
    assert_allclose(np.linalg.norm(legs[:, :2], axis=1), 0.2 * 0.04)
    assert len(np.unique(legs[:, 0])) == 5
    assert_array_equal(legs[:, 2], 0)
    assert_allclose(run(WALK)["grippers/position"], rod["grippers/position"][:6], atol=1e-15)
    often = run(WALK, "time={dt: 0.0005, duration: 0.2}", "output.every=5")
    assert_array_equal(often["vertices/position"][::8], rod["vertices/position"])
    assert (
        np.abs(run(WALK, "seed=1")["grippers/position"] - rod["grippers/position"][:6]).max() > 1e-3
    )


def test_a_walk_stays_within_its_limits():
    limits = [f"grippers.0.motion.random_walk.{key}" for key in ("reach=0.02", "min=[0,0,0]")]
    path = run(WALK, *limits, "time.duration=2")["grippers/position"][:, 0]
    assert 0.016 < np.linalg.norm(path - path[0], axis=1).max() <= 0.02
    assert path[:, 1].min() == 0


def test_the_roots_of_a_file_turn_about_one_pivot():
    write("two.obj", "v 1 0 0\nv 2 0 0\nv 0 1 0\nv 0 2 0\nl 1 2\nl 3 4\n")
    root = f"rods.0.root={{motion: {{spin: [0, 0, {np.pi / 2}], pivot: [0, 0, 0]}}}}"
    rod = run(*STATIC, "rods.0.curve={file: two.obj}", "rods.0.elements=4", root)
    assert_array_equal(rod["vertices/rod"], [0] * 5 + [1] * 5)
    assert_allclose(rod["vertices/position"][1, [4, 9]], [[0, 2, 0], [-2, 0, 0]], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        *((name, "implicit") for name in ("suture", "soft_arm", "helical_spring")),
        ("suture", "explicit"),
        ("soft_arm", "explicit"),
        pytest.param("helical_spring", "explicit", marks=pytest.mark.full),
    ],
)
def test_rods_that_are_hard_to_step_come_to_their_equilibrium(name, method):
    config = EXAMPLES / f"{name}.yaml"
    solver = ["solver.method=implicit", "time.dt=0.005"] if method == "implicit" else []
    moving = run(*solver, config=config)
    still = run(*STATIC, config=config)
    assert "warning" not in moving["stderr"]
    miss = np.abs(moving["vertices/position"][-1] - still["vertices/position"][-1]).max()
    # Their damping leaves a hundredth of the swing.
    assert miss < 0.03 * still["max_displacement"]
