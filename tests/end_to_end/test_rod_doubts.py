"""Numbers of rods that cannot be trusted come with a warning, and sound ones with none."""

import numpy as np
import pytest
from programs import EXAMPLES, lissom, results, write
from rods import MASS, ROD, STATIC, run

GRAVITY = "gravity=[0,0,-9.81]"
ROPE = "rods.0.inextensible=true"


def check(*overrides):
    return lissom("check", write("rod.yaml", ROD), *overrides).stderr


def test_inextensible_wire_in_single_precision_is_warned_of():
    rope = ["precision=single", GRAVITY, ROPE]
    assert "warning" not in check(*rope)
    assert "N; use precision: double" in check(*rope, "rods.0.material.youngs_modulus=2e13")


def test_motion_that_single_precision_loses_is_warned_of():
    slow = ["rods.0.initial.velocity=[0.001,0,0]", "time.dt=1.0e-5"]
    rod = run("precision=single", *slow)
    assert "lose motion slower than about 0.006 m/s" in rod["stderr"]
    assert "warning" not in check(*slow)
    assert "warning" not in check("precision=single", slow[0].replace("0.001", "1"), slow[1])


@pytest.mark.parametrize("name", ["dragged_ropes", "gather_dough", "helical_spring", "capstan"])
def test_the_examples_start_without_warnings(name):
    assert "warning" not in lissom("check", EXAMPLES / f"{name}.yaml").stderr


def test_a_coarse_spring_is_as_much_too_stiff_as_its_warning_says():
    spring = [
        *STATIC,
        "rods.0.curve={helix: {radius: 0.02, pitch: 0.003, turns: 10}}",
        "rods.0.radius=0.0005",
        "rods.0.root=clamped",
        "rods.0.tip={motion: {velocity: [0,0,0.001]}}",
    ]
    rod = run(*spring, "rods.0.elements=160")
    rate = 4e5 * 0.001**4 / (8 * 0.04**3 * 10)
    assert rod["series/hold_force"][-1, 1, 2] / (0.001 * rate) == pytest.approx(1.1, abs=0.02)
    assert "about 10% too stiff" in rod["stderr"]
    assert "too stiff" not in check(*spring, "rods.0.elements=320")
    assert "warning" not in check(
        "rods.0.curve={points: [[0,0,0], [1,0,0], [1,1,0], [0,1,0], [0,0,0]]}", "rods.0.elements=8"
    )


def test_a_rope_that_its_step_cannot_hold_is_warned_of():
    pull = [ROPE, "rods.0.root=pinned", "rods.0.masses=[{mass: 100}]", "time.dt=0.001"]
    rod = run(*pull, "rods.0.loads=[{force: [900,0,0]}]")
    # The edge at the root has half a vertex's mass at one end.
    assert f"has reached {0.5 * 0.1 * (0.1 * MASS / 3) / 0.001**2:.3g} N" in rod["stderr"]
    assert "warning" not in run(*pull, "rods.0.loads=[{force: [100,0,0]}]")["stderr"]


def test_an_inextensible_rod_that_is_taut_between_holds_is_warned_of():
    held = [GRAVITY, ROPE, "rods.0.root=clamped", "rods.0.tip=pinned"]
    assert run(*held)["stderr"].count("taut up to its next hold") == 1
    assert "taut" not in run(*held, "rods.0.curve={points: [[0,0,0],[1,0,-0.1],[2,0,0]]}")["stderr"]


def test_a_large_strain_is_warned_of():
    held = [*STATIC, "rods.0.root=clamped"]
    assert "a strain of 60%" in run(*held, "rods.0.tip.motion.velocity=[0.6,0,0]")["stderr"]
    assert "warning" not in run(*held, "rods.0.tip.motion.velocity=[0.4,0,0]")["stderr"]


def test_a_diverged_case_names_a_remedy():
    torn = ["rods.0.loads=[{torque: [0,1.0e+9,0]}]"]
    lissom("run", write("rod.yaml", ROD), *torn, "-o", "out", "--threads", 1, expect=None)
    assert "shorten time.dt" in results("out")[0]["message"]


@pytest.mark.parametrize("key", ["loads=[{force: [0,0,1], at: X}]", "masses=[{mass: 1, at: X}]"])
def test_a_place_far_from_a_vertex_is_warned_of(key):
    assert "nearest vertex of rods.0, at 0.3;" in check("rods.0." + key.replace("X", "0.33"))
    assert "warning" not in check("rods.0." + key.replace("X", "0.31"), "grippers=[{at: 0.75}]")


def test_a_rod_may_touch_a_soft_body_but_not_start_in_it():
    ball = "{shape: {sphere: {center: [0.55,Y,0], radius: 0.03}}, material: {youngs_modulus: 1000}}"
    check(f"soft_bodies=[{ball.replace('Y', '0.04')}]")
    inside = f"soft_bodies=[{ball.replace('Y', '0')}]"
    refusal = lissom("check", "rod.yaml", inside, expect=2).stderr
    assert "rods.0 starts inside soft_bodies.0, at [0.5" in refusal


def test_a_walk_lasts_as_long_as_an_automatic_step_makes_the_run():
    chain = [ROPE, "rods.0.section={bending_stiffness: 0, twist_stiffness: 0}"]
    walk = "grippers=[{at: 0, motion: {random_walk: {speed: 0.2, hold: 0.1}}}]"
    rod = run(*chain, walk, "time={dt: auto, steps: 200}", "output={every: 1}")
    dt = rod["time"][1]
    assert rod["time"][-1] > 0.5
    speeds = np.linalg.norm(rod["series/action"][:-1, 0], axis=1) / dt
    assert np.median(speeds[-40:]) == pytest.approx(0.2)
    short = run(*chain, walk, f"time={{dt: {dt:.17e}, steps: 50}}", "output={every: 1}")
    np.testing.assert_array_equal(short["grippers/position"], rod["grippers/position"][:51])
