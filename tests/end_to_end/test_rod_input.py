"""What a config of rods can get wrong, and what a run must own up to."""

from pathlib import Path

import numpy as np
import pytest
from programs import EMULATED, lissom, write
from rods import ROD, STATIC, run

IMPLICIT = ["solver.method=implicit", "time.dt=0.02"]


def moving(motion):
    return f"grippers=[{{at: 1, motion: {motion}}}]"


def body(center, more=""):
    return f"bodies=[{{shape: {{sphere: {{center: {center}, radius: 0.1}}}}, {more}}}]"


def soft(material="youngs_modulus: 1000"):
    shape = "{sphere: {center: [0,1,0], radius: 0.1}}"
    return f"soft_bodies=[{{shape: {shape}, material: {{{material}}}}}]"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["time.dt=0.01"], "stability limit of 0.00316 s, which stretching at vertex"),
        (["time.dt=0.01"], "use auto, or solver.method: implicit"),
        (["solver.method=implicit"], "the implicit method has no limit"),
        (["solver.load_steps=2"], "solver.load_steps needs mode static"),
        ([*IMPLICIT, "solver.rounds=2"], "solver.rounds needs mode dynamic and the explicit"),
        ([*IMPLICIT, "gradient.targets=[{point: [0,0,0]}]"], "gradient needs mode dynamic and"),
        ([*STATIC, "solver.method=explicit"], "solver.method needs mode dynamic"),
        ([*STATIC, "rods.0.initial.spin=[0,0,1]"], "rods.0.initial needs mode dynamic"),
        ([*STATIC, "rods.0.loads=[{force: [1,0,0], ramp: 1}]"], "ramp needs mode dynamic"),
        ([*STATIC, moving("{random_walk: {speed: 1, hold: 1}}")], "needs mode dynamic"),
        ([*STATIC, moving("{waypoints: [[2,1,0,0]]}")], "at most 1 s, where mode static ends"),
        (["rods.0.root=fixed"], "or clamped, or pinned, or free"),
        (["rods.0.root={direction: [-1,0,0]}"], "points against rods.0"),
        (["rods.0.root={hold: pinned, direction: [1,0,0]}"], "direction needs hold: clamped"),
        (["rods.0.curve={circle: {radius: 1}}", "rods.0.tip=pinned"], "closed and has no ends"),
        (["rods.0.loads=[{at: 1}]"], "expected rods.0.loads.0.force or rods.0.loads.0.torque"),
        (["rods.0.loads=[{force: [1,0,0], start: 2, end: 1}]"], "expected a time after 2 s"),
        (["grippers=[{rod: 1, at: 0}]"], "grippers.0.rod is 1; expected a rod from 0 to 0"),
        (["grippers=[{at: 0.02}]", "rods.0.root=pinned"], "rods.0.root and grippers.0 both hold"),
        (["grippers=[{at: 0, hold: clamped, release: 1}]"], "cannot let go"),
        ([moving("{spin: [1,0,0]}")], "turning it has no effect"),
        ([moving("{pivot: [1,0,0]}")], "pivot needs spin or swing"),
        ([moving("{relative: true}")], "relative needs waypoints or a file"),
        ([moving("{waypoints: [[1,1,0]]}")], "expected [t, x, y, z] or"),
        ([moving("{waypoints: [[1,1,0,0],[1,2,0,0]]}")], "waypoints.1 has the time 1 s"),
        ([moving("{waypoints: [[0,0,0,0]]}")], "but the motion starts at [1, 0, 0]"),
        ([moving("{spin: [1,0,0], waypoints: [[1,1,0,0,1,0,0]]}")], "turns twice"),
        ([moving("{file: back.csv}")], "back.csv:3: the waypoint has the time 0.5 s"),
        ([moving("{random_walk: {speed: 1, hold: 1.0e-9}}")], "at most 1e+06 legs"),
        ([moving("{random_walk: {speed: 1, hold: 1, max: [0,0,0]}}")], "outside its min and max"),
        (["floor.height=0"], "rod 0 starts 0.01 m inside the floor, at ["),
        ([body("[0.55,0,0]")], "inside body 0, at [0.5"),
        ([body("[0,1,0]", "damping: 1")], "damping is for a free body"),
        ([body("[0,1,0]", "cells: 32")], "cells is for a shape from a file"),
        ([body("[0,1,0]", "density: 1, motion: {}")], "expected only one of them"),
        ([body("[0,1,0]", "kinetic_friction: 1")], "at most friction, which is 0"),
        ([body("[0,1,0]", "mass: 1"), *STATIC], "free rigid bodies need explicit steps"),
        ([soft("model: fluid")], "missing key soft_bodies.0.material.bulk_modulus"),
        ([soft("youngs_modulus: 1, yield_stress: 1")], "yield_stress is not for model elastic"),
        ([soft(), "floor.height=-0.05"], "soft_bodies.0 starts inside the floor, at ["),
        ([soft(), body("[0,1,0]")], "soft_bodies.0 starts inside bodies.0"),
        ([soft(), "solver.cell=1.0e-5"], "3.35e+13 particles with cells of 1e-05 m"),
        ([soft("youngs_modulus: 1.0e+9"), "time.dt=0.001"], "which sound in soft body 0 sets"),
        ([soft(), *IMPLICIT], "soft bodies and fluids need explicit steps"),
        (["rods.0.elements=100000"], "the rods are 2e+03 edges thick"),
        (["solver.cell=0.1"], "solver.cell needs soft_bodies"),
        (["gradient.targets=[{body: 0, point: [0,0,0]}]"], "expected less than 0"),
        (["gradient.targets=[]"], "at least one target"),
        (["gradient.targets=[{at: 1}]"], "expected either gradient.targets.0.point or"),
        (["gradient.targets=[{file: back.csv}]"], "back.csv:3: t is 0.5; expected a time after 1"),
        (["gradient.targets=[{file: late.csv}]"], "from 5 to 5 s, where no frame counts"),
    ],
)
def test_bad_input_is_refused(overrides, message):
    write("back.csv", "t,x,y,z\n1,1,0,0\n0.5,1,0,1\n")
    write("late.csv", "t,x,y,z\n5,1,0,0\n")
    result = lissom("run", write("rod.yaml", ROD), *overrides, "-o", "out", expect=2)
    assert message in result.stderr
    assert not Path("out").exists()


def test_a_step_just_below_the_limit_is_stable():
    rod = run("time={dt: 0.00316, steps: 2000}", "output.every=100", "rods.0.rest_length=0.9999")
    assert rod["dt_over_limit"] == pytest.approx(0.00316 / (0.1 / np.sqrt(1000)), rel=2e-4)
    assert rod["series/max_strain"].max() < 0.01


def test_an_inextensible_rod_that_is_pulled_apart_is_warned_of_once():
    rod = run("rods.0.inextensible=true", "rods.0.root=pinned", moving("{velocity: [1,0,0]}"))
    assert rod["stderr"].count("an inextensible edge whose length is") == 1
    assert rod["peak_length_error"] >= 0.099


def test_a_bend_that_the_mesh_cannot_resolve_is_warned_of_but_not_a_drawn_corner():
    rod = run("rods.0.root={direction: [1, 0, 3]}")
    assert "vertex 0 of rods.0, at [0, 0, 0], is bent by 72 degrees at 0 s" in rod["stderr"]
    corner = run("rods.0.curve={points: [[0,0,0], [1,0,0], [1,1,0]]}")
    assert "warning" not in corner["stderr"]


def test_a_rod_that_is_forced_into_a_body_is_warned_of():
    rod = run(body("[1,0.12,0]"), moving("{velocity: [0,0.5,0]}"))
    assert "rods.0 enters bodies.0 at [" in rod["stderr"]
    assert rod["series/max_penetration"][-1] == pytest.approx(0.04)
    assert rod["peak_penetration"] == pytest.approx(4)


def test_rods_that_are_drawn_in_each_other_are_warned_of_and_part():
    write("two.csv", "curve,x,y,z\n0,0,0,0\n0,1,0,0\n1,0.55,-0.5,0.005\n1,0.55,0.5,0.005\n")
    rod = run("rods.0.curve={file: two.csv}", "time.duration=0.14")
    assert "rods.0 (curve 0) starts 0.015 m deep in rods.0 (curve 1)" in rod["stderr"]
    assert rod["stderr"].count("warning") == 1
    assert rod["series/max_penetration"][-1] < 1e-4
    ghosts = run("rods.0.curve={file: two.csv}", "contact.between_rods=false")
    assert ghosts["max_displacement"] < 1e-12


def test_stiff_wire_in_single_precision_is_warned_of():
    check = ["check", write("rod.yaml", ROD), "precision=single", "gravity=[0,0,-9.81]"]
    assert "rounding alone" not in lissom(*check).stderr
    assert "rounding alone" in lissom(*check, "rods.0.material.youngs_modulus=2e11").stderr


def test_friction_on_one_side_is_warned_of():
    assert "the rods slide freely" in run("floor={height: -1, friction: 0.5}")["stderr"]


@pytest.mark.parametrize("solver", [STATIC, IMPLICIT])
def test_what_computes_on_the_cpu_says_so(solver):
    rod = run(*solver, "rods.0.root=clamped", "--device", "cuda", program=EMULATED)
    assert rod["stderr"].count("computes on the CPU") == 1
