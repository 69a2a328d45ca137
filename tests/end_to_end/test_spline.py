"""Spline beams against exact solutions, and against rods."""

import numpy as np
import pytest
from programs import EXAMPLES, lissom, results, write
from rods import AREA, BEND, MASS, STATIC, STRETCH, TWIST
from splines import run

CLAMPED = [*STATIC, "rods.0.root=clamped"]
# Weight over stiffness is 10.
HEAVY = EXAMPLES / "heavy_beam.yaml"
ELASTICA = [0.656354, 0, -0.700200]
HELIX = "{center: [0, 0, 0], start: [0, 1, 0], radius: 0.4, pitch: 2, turns: 0.3}"

BATHE = """
kind: spline
mode: static
rods:
  - curve: {arc: {center: [0, 100, 0], radius: 100, angle_deg: 45, start: [0, -1, 0]}}
    radius: 0.5
    section: {stretch_stiffness: 1.0e+7, bending_stiffness: 833333.3333,
              twist_stiffness: 833333.3333, mass_per_length: 1}
    root: clamped
    loads: [{force: [0, 0, 600]}]
"""


def tip_of(found):
    return np.array([float(found[f"tip_{axis}"]) for axis in "xyz"])


def total_energy(found):
    return sum(found[f"series/{name}_energy"] for name in ("kinetic", "elastic", "potential"))


def static_tips(config, *overrides):
    """By rule, for 5, 8, 12, 20 and 100 control points."""
    grid = "{solver.stretch_rule: [gauss, reduced], rods.0.control_points: [5, 8, 12, 20, 100]}"
    lissom("run", config, *overrides, f"sweep.grid={grid}", "-o", "out", "--threads", 1)
    return np.array([tip_of(row) for row in results("out")]).reshape(2, 5, 3)


def test_the_bend_of_bathe():
    tips = static_tips(write("bathe.yaml", BATHE))
    np.testing.assert_allclose(tips[1, -1], [47.1522, 15.6854, 53.4718], atol=1e-4)
    gauss, reduced = np.linalg.norm(tips[:, :-1] - tips[1, -1], axis=2)
    np.testing.assert_allclose(gauss, [8.3, 0.62, 0.025, 0.0006], rtol=0.05)
    # These are the errors of a reduced rule with points at the very ends, which ours must beat.
    assert (reduced < [0.77, 0.020, 0.002, 0.0002]).all()


def test_a_stiff_cantilever_locks_unless_its_stretching_is_reduced():
    stiff = 1e6 * 1.5696e8 * np.pi * 0.005**4 / 4
    tips = static_tips(HEAVY, "kind=spline", f"rods.0.section.stretch_stiffness={stiff}")
    np.testing.assert_allclose(tips[1, -1], ELASTICA, atol=4e-6)
    gauss, reduced = np.linalg.norm(tips[:, :-1] - tips[1, -1], axis=2)
    np.testing.assert_allclose(gauss[1:], [0.080, 9.8e-3, 3.6e-4], rtol=0.02)
    assert gauss[0] > 0.15 > 0.025 > reduced[0]
    assert (reduced[1:] < [8.4e-4, 8.4e-5, 9.3e-6]).all()


def test_a_locked_cantilever_of_five_points_has_two_equilibria_in_its_plane():
    bend = 1.5696e8 * np.pi * 0.005**4 / 4
    planar = f"bending_stiffness: 100, bending_stiffness_2: {bend}, twist_stiffness: 100"
    scene = ["kind=spline", f"rods.0.section={{stretch_stiffness: {1e6 * bend}, {planar}}}"]
    scene += ["solver.stretch_rule=gauss", "rods.0.control_points=5"]
    tips = [tip_of(run(*scene, f"solver.load_steps={n}", config=HEAVY)) for n in (20, 1)]
    # The minima of the energy in a planar program, 0.41 and 0.19 from the elastica.
    expected = [[0.9084884, 0, -0.3793907], [0.7642192, 0, -0.5459471]]
    np.testing.assert_allclose(tips, expected, atol=1e-6)


@pytest.mark.parametrize("model", ["spline", "beam_elements"])
def test_the_rods_own_example_settles_on_the_elastica(model):
    found = run("kind=spline", f"model={model}", config=HEAVY)
    assert "warning" not in found["stderr"]
    # It stretches by 2e-5, which the elastica does not.
    np.testing.assert_allclose(tip_of(found), ELASTICA, atol=3e-5)
    assert found["vertices/position"].shape == (2, len(found["vertices/rod"]), 3)
    weight = 9.81 * found["mass"]
    np.testing.assert_allclose(found["series/hold_force"][1, 0], [0, 0, weight], atol=1e-7)
    arm = found["series/center_of_mass"][1, 0]
    np.testing.assert_allclose(found["series/hold_torque"][1, 0], [0, -weight * arm, 0], atol=1e-7)


@pytest.mark.parametrize("axis", [[0, 0, 1], [0, 0.6, -0.8]])
def test_a_moment_rolls_it_up_into_a_full_circle(axis):
    torque = (2 * np.pi * BEND * np.array(axis)).tolist()
    found = run(*CLAMPED, "rods.0.elements=24", f"rods.0.loads=[{{torque: {torque}}}]")
    angles = 2 * np.pi * found["vertices/arc_length"][:, None]
    circle = np.sin(angles) * [1, 0, 0] + (1 - np.cos(angles)) * np.cross(axis, [1, 0, 0])
    np.testing.assert_allclose(found["vertices/position"][1], circle / (2 * np.pi), atol=2e-5)
    assert found["elastic_energy"] == pytest.approx(2 * np.pi**2 * BEND, rel=1e-4)
    # The curvature is second order in the span, 15 degrees here.
    np.testing.assert_allclose(found["vertices/von_mises"][1], 1e6 * 0.01 * 2 * np.pi, rtol=0.02)


def test_a_slanted_moment_winds_a_helix():
    moment = BEND * np.array([4.0, 0, 7.0])
    found = run(*CLAMPED, "rods.0.elements=40", f"rods.0.loads=[{{torque: {moment.tolist()}}}]")
    rate = np.linalg.norm(moment) / BEND
    axis, arc = moment / (rate * BEND), found["vertices/arc_length"][:, None]
    across = np.array([1, 0, 0]) - axis[0] * axis
    turning = np.sin(rate * arc) * across + (1 - np.cos(rate * arc)) * np.cross(axis, across)
    helix = arc * axis[0] * axis + turning / rate
    np.testing.assert_allclose(found["vertices/position"][1], helix, atol=2e-5)
    np.testing.assert_allclose(found["vertices/twist"][1], moment[0] / TWIST, rtol=1e-3)
    np.testing.assert_allclose(found["series/hold_torque"][1, 0], -moment, atol=1e-4 * rate * BEND)


def test_stress_adds_tension_bending_and_torsion_on_an_ellipse():
    a, b, pull, torque = 0.02, 0.01, 2e-3, np.array([1e-5, 6e-6, 4e-6])
    loads = f"rods.0.loads=[{{force: [{pull}, 0, 0], torque: {torque.tolist()}}}]"
    ellipse = f"rods.0.ellipse={{semi_axis_1: {a}, semi_axis_2: {b}}}"
    found = run(*CLAMPED, ellipse, loads, "rods.0.material.youngs_modulus=1e9")
    angles = np.linspace(0, 2 * np.pi, 5000)
    z, y, area = a * np.cos(angles), b * np.sin(angles), np.pi * a * b
    normal = (pull + 4 * torque[1] * z / a**2 - 4 * torque[2] * y / b**2) / area
    shear = 2 * torque[0] / area * np.hypot(z / a**2, y / b**2)
    expected = np.sqrt(normal**2 + 3 * shear**2).max()
    np.testing.assert_allclose(found["vertices/von_mises"][1], expected, rtol=1e-3)


@pytest.mark.parametrize(("share", "buckles"), [(0.98, False), (1.152, True)])
def test_a_straight_column_buckles_beyond_eulers_load(share, buckles):
    load = f"rods.0.loads=[{{force: [{-share * np.pi**2 * BEND / 4}, 0, 0]}}]"
    x, y, z = tip_of(run(*CLAMPED, load))
    # The elastica whose tip has turned by 60 degrees.
    assert (x, np.hypot(y, z)) == pytest.approx((0.741, 0.593) if buckles else (1, 0), abs=1e-3)


def test_holds_and_loads_act_at_their_very_places():
    force = 1e-4 * BEND
    holds = ["rods.0.root=pinned", "rods.0.tip=pinned", "rods.0.holds=[{at: 0.37}]"]
    found = run(*STATIC, *holds, f"rods.0.loads=[{{at: 0.8, force: [0, 0, {-force}]}}]")
    # The middle support undoes the sag of a beam on the outer two.
    middle = 0.2 * 0.37 * (1 - 0.2**2 - 0.37**2) / 6 / (0.37**2 * 0.63**2 / 3)
    expected = [0.2 - 0.63 * middle, 0.8 - 0.37 * middle, middle]
    np.testing.assert_allclose(found["series/hold_force"][1, :, 2] / force, expected, rtol=1e-5)


def test_a_clamp_inside_leaves_the_other_side_at_rest():
    mass = "rods.0.masses=[{mass: 2}]"
    light = ["rods.0.material.density=1e-6", "gravity=[0, 0, -1e-6]"]
    found = run(*STATIC, "rods.0.holds=[{at: 0.4, hold: clamped}]", mass, *light)
    assert found["tip_z"] == pytest.approx(-2e-6 * 0.6**3 / (3 * BEND), rel=1e-5)
    assert abs(found["vertices/position"][1, 0, 2]) < 1e-6 * abs(found["tip_z"])


@pytest.mark.parametrize(
    "changes",
    [
        [
            "rods.0.rest_shape={curvature_1: 2, curvature_2: -1, twist: 3}",
            "rods.0.director=[0,1,1]",
        ],
        [f"rods.0.rest_shape.curve={{helix: {HELIX}}}", "rods.0.director=[0,1,0]"],
        ["rods.0.tip={direction: [1, 0.5, 0], motion: {velocity: [-0.2, 0, 0], spin: [2, 0, 0]}}"],
        ["rods.0.tip=clamped", "rods.0.twist_turns=0.7", "rods.0.rest_length=0.99"],
        ["rods.0.radius=[[0.3, 0.02], [0.3, 0.012], [1, 0.008]]"],
    ],
    ids=["curvature", "curve", "motion", "twist", "taper"],
)
def test_it_agrees_with_a_rod(changes):
    flat = ["rods.0.ellipse={semi_axis_1: 0.01, semi_axis_2: 0.015}", "gravity=[0, 0.02, -0.05]"]
    scene = [*CLAMPED, *flat, *changes, "rods.0.elements=100"]
    rod, spline = run(*scene, "kind=rod"), run(*scene, "rods.0.control_points=30")
    # The rod is of second order, with edges of 0.01.
    assert max(rod["max_displacement"], rod["elastic_energy"]) > 0.02
    np.testing.assert_allclose(spline["vertices/position"], rod["vertices/position"], atol=5e-4)
    np.testing.assert_allclose(spline["edges/director"], rod["edges/director"], atol=2e-3)
    assert spline["elastic_energy"] == pytest.approx(rod["elastic_energy"], rel=2e-3)


def test_a_thrown_beam_keeps_its_momenta_and_its_energy():
    thrown = "rods.0.initial={velocity: [1, 0, 2], spin: [0, 1, 3]}"
    bent = "rods.0.rest_shape={curvature_1: 1}"
    found = run(thrown, bent, "time={dt: 0.005, duration: 3}", "output.interval=0.1")
    np.testing.assert_allclose(found["series/momentum"] / MASS - [1, 0, 2], 0, atol=1e-7)
    spin = found["series/angular_momentum"]
    # Sections have no inertia against turning their tangent, which is 1e-4 of the whole.
    np.testing.assert_allclose(spin - spin[0], 0, atol=1e-3 * np.linalg.norm(spin[0]))
    assert np.ptp(total_energy(found)) < 1e-3 * found["series/elastic_energy"][0]


def test_a_steel_wire_swings_through_long_steps_without_gaining_energy():
    steel = "rods.0.material={youngs_modulus: 2.0e+11, density: 7850}"
    scene = [steel, "rods.0.radius=0.001", "rods.0.root=pinned", "gravity=[0, 0, -9.81]"]
    found = run(*scene, "time={dt: 0.005, duration: 5}", "output.interval=0.01")
    assert found["halved_steps"] == 0
    assert np.ptp(total_energy(found)) < 1e-3 * found["series/kinetic_energy"].max()
    # A rigid rod that falls from the horizontal passes the vertical after K(1/2) sqrt(2 L / 3 g).
    passed = np.interp(0, -found["vertices/position"][:60, -1, 0], found["time"][:60])
    assert passed == pytest.approx(1.854075 * np.sqrt(2 / 3 / 9.81), rel=0.01)


def test_a_curled_beam_whips_about_in_long_steps_without_gaining_energy():
    scene = ["kind=spline", "mode=dynamic", "rods.0.rest_shape={curvature_1: 2}"]
    scene += ["rods.0.control_points=12", "time={dt: 0.005, duration: 5}", "output.interval=0.1"]
    found = run(*scene, config=HEAVY)
    assert found["series/twisting_energy"].max() > 0.01 * found["series/kinetic_energy"].max()
    assert np.ptp(total_energy(found)) < 1e-4 * found["series/kinetic_energy"].max()


def test_the_midpoint_rule_is_of_second_order_under_a_swinging_clamp():
    swung = "rods.0.root.motion.swing={axis: [1, 1, 2], amplitude_deg: 30, period: 1}"
    along = "rods.0.initial={spin: [1.343, 1.343, 2.686], velocity: [0, 1.343, -0.6715]}"
    scene = [swung, along, "rods.0.control_points=5", "time.duration=0.2", "output.interval=0.2"]
    # Steps this short would also show rounding that adds up.
    a, b, c = (run(*scene, f"time.dt={dt}")["vertices/position"] for dt in (2e-4, 1e-4, 5e-5))
    assert np.linalg.norm(a - b) / np.linalg.norm(b - c) == pytest.approx(4, rel=0.15)


def test_a_load_gives_its_impulse_and_drag_takes_it_away():
    load = "rods.0.loads=[{at: 0.5, force: [0.1, 0, 0], start: 0.0011, ramp: 0.01, end: 0.0303}]"
    assert run(load)["series/momentum"][-1, 0] == pytest.approx(0.1 * (0.0292 - 0.005), rel=1e-6)
    drags = ["rods.0.material.damping=3", "rods.0.material.twist_damping=5"]
    found = run("rods.0.initial={velocity: [0, 1, 0], spin: [2, 0, 0]}", *drags)
    assert found["series/momentum"][-1, 1] == pytest.approx(MASS * np.exp(-0.3), rel=1e-5)
    spin = found["series/angular_momentum"][-1, 0]
    assert spin == pytest.approx(MASS * 0.01**2 * np.exp(-0.5), rel=1e-5)


def test_a_load_that_ends_plucks_a_beam_that_starts_in_equilibrium():
    pull = 1e-3 * STRETCH
    load = f"rods.0.loads=[{{force: [{pull}, 0, 0], end: 0.02}}]"
    fine = ["time.dt=0.0002", "rods.0.control_points=40"]
    found = run("start=equilibrium", "rods.0.root=clamped", load, *fine)
    np.testing.assert_allclose(found["vertices/von_mises"][:2], pull / AREA, rtol=1e-8)
    # The tip then moves at the wave's speed times the strain.
    moved = found["vertices/position"][2, -1, 0] - 1.001
    assert moved == pytest.approx(-1e-3 * np.sqrt(1000) * 0.02, rel=0.02)


def test_a_step_that_is_too_long_is_halved_with_a_warning():
    found = run("rods.0.initial.spin=[0, 0, 10]", "time={dt: 0.2, steps: 3}", "output.every=1")
    assert found["halved_steps"] > 0
    assert "time.dt is too long" in found["stderr"]
    assert np.ptp(total_energy(found)) < 1e-4 * found["kinetic_energy"]


def test_the_stress_of_a_tapered_cantilever_converges_on_beam_theory():
    scene = [*CLAMPED, "rods.0.radius=[[0, 0.02], [1, 0.01]]", "rods.0.elements=36"]
    scene += ["rods.0.material.youngs_modulus=1e10", "rods.0.loads=[{force: [0, 0, 1]}]"]
    arc = np.linspace(0, 1, 37)
    exact = 4 * (1 - arc) / (np.pi * (0.02 - 0.01 * arc) ** 3)
    coarse, fine = (
        np.abs(run(*scene, f"rods.0.control_points={m}")["vertices/von_mises"][1] - exact).max()
        for m in (12, 21)
    )
    # A span's curvature is linear, so twice the spans quarter the error.
    assert coarse < 0.05 * exact.max()
    assert coarse / fine == pytest.approx(4, rel=0.1)


def test_two_unlike_rods_move_as_those_of_kind_rod():
    arc = "{arc: {center: [0, 1, 0], radius: 1, angle_deg: 80, start: [0, -1, 0]}}"
    common = "elements: 30, material: {youngs_modulus: 1.0e+6, density: 1000, damping: 4}"
    thrown = f"curve: {arc}, radius: 0.01, masses: [{{mass: 0.2}}], initial: {{spin: [1, 2, 0]}}"
    aside = arc.replace("[0, 1, 0]", "[0, 1, 1]")
    held = f"curve: {aside}, ellipse: {{semi_axis_1: [[0, 0.02], [1, 0.01]], semi_axis_2: 0.012}}"
    both = f"rods=[{{{thrown}, {common}}}, {{{held}, root: clamped, {common}}}]"
    scene = [both, "gravity=[0, 0.5, -1]", "time={dt: 0.0001, duration: 0.2}", "precision=single"]
    rod, spline = run(*scene, "kind=rod"), run(*scene)
    assert spline["vertices/position"].dtype == np.float32
    moved = np.abs(rod["vertices/position"][-1] - rod["vertices/position"][0])
    assert min(moved[:31].max(), moved[31:].max()) > 0.01
    # The rod is of second order, with edges of 0.05.
    np.testing.assert_allclose(spline["vertices/position"], rod["vertices/position"], atol=5e-4)
