"""Soft bodies against mechanics, through the keys that users write."""

import subprocess

import numpy as np
import pytest
from programs import EXAMPLES, LISSOM, ROOT, TIMEOUT, dataset, lissom, results, trajectory, write

CANTILEVER = EXAMPLES / "cantilever.yaml"
PLANAR = ["gravity=[0,-9.81]", "fixed=[{max: [0, 1]}]", "probes={tip: [1, 0.05]}"]
PLANAR += ["body.box={min: [0, 0], max: [1, 0.1], cells: [10, 1]}"]

CUBE = """
kind: fem
body: {box: {min: [0, 0, 0], max: [1, 1, 1], cells: [2, 2, 2]}}
material: {youngs_modulus: 1.0e+5, density: 1000}
"""
ROLLERS = """
fixed:
  - {max: [0, 1, 1], axes: [x]}
  - {max: [1, 0, 1], axes: [y]}
  - {max: [1, 1, 0], axes: [z]}
probes: {corner: [1, 1, 1], inner: [0.3, 0.6, 0.7]}
"""


def run(config, *overrides, out="out"):
    """Returns the metrics of the first case."""
    path = write("scene.yaml", config) if isinstance(config, str) else config
    lissom("run", path, *overrides, "-o", out, "--threads", 1)
    row = results(out)[0]
    return {name: float(row[name]) for name in list(row)[2:-1] if row[name][:1] in "-0123456789"}


def tip_sag(case):
    before, after = case["fields/nodes/position"]
    return (before - after)[before[:, 0] == 1, -1].mean()


def test_a_static_case_has_two_frames_and_the_documented_names():
    metrics = run(CANTILEVER)
    assert (metrics["nodes"], metrics["elements"]) == (41 * 25, 3840)
    assert (metrics["volume"], metrics["mass"]) == pytest.approx((0.01, 10), rel=1e-12)
    with trajectory("out") as file:
        assert list(file["time"]) == list(file["step"]) == [0, 1]
        assert file["constants/elements/connectivity"].shape == (3840, 4)
        stress = file["fields/elements/von_mises"][()]
        assert tip_sag(file) == pytest.approx(11.673e-3, rel=0.005)
        # Clapeyron's theorem: half of the work of a dead load is stored.
        assert metrics["elastic_energy"] == pytest.approx(
            -file["series/potential_energy"][1] / 2, rel=0.001
        )
    assert not stress[0].any()
    assert stress[1].max() == metrics["max_von_mises"]
    assert metrics["displacement_tip_z"] == pytest.approx(-11.673e-3, rel=0.005)


@pytest.mark.parametrize(
    ("overrides", "millimetres"),
    [
        (["sweep.grid={body.box.cells: [[10,1,1], [20,2,2]]}"], [3.290, 7.486]),
        (
            [*PLANAR, "sweep.grid={body.box.cells: [[10,1], [20,2], [40,4], [80,8]]}"],
            [3.444, 7.999, 12.191, 14.062],
        ),
        pytest.param(["sweep.grid={body.box.cells: [[80,8,8]]}"], [13.785], marks=pytest.mark.full),
        pytest.param(
            [*PLANAR, "sweep.grid={body.box.cells: [[320,32]]}"], [14.782], marks=pytest.mark.full
        ),
    ],
)
def test_a_convergence_study_is_one_sweep(overrides, millimetres):
    """The values are those of linear elasticity on the same meshes."""
    run(EXAMPLES / "cantilever_convergence.yaml", *overrides)
    with dataset("out") as file:
        sags = [1000 * tip_sag(case) for case in file["cases"].values()]
    assert sags == pytest.approx(millimetres, rel=0.005)
    probed = [1000 * float(row["displacement_tip"]) for row in results("out")]
    assert probed == pytest.approx(millimetres, rel=0.1)


@pytest.mark.parametrize(
    ("overrides", "hertz"),
    [
        # The mesh is symmetric about its diagonal plane, so its modes are along and across that.
        (["body.box.cells=[10,1,1]", "sweep.grid={gravity: [[0,1,1], [0,1,-1]]}"], 9.521),
        (["body.box.cells=[20,2,2]", "sweep.grid={gravity: [[0,1,1], [0,1,-1]]}"], 6.592),
        ([*PLANAR, "sweep.grid={body.box.cells: [[10,1]]}"], 10.442),
        ([*PLANAR, "sweep.grid={body.box.cells: [[40,4]]}"], 5.594),
    ],
)
def test_a_released_beam_swings_at_its_first_frequency(overrides, hertz):
    time = f"time={{dt: auto, duration: {4.1 / hertz}}}"
    run(CANTILEVER, "mode=dynamic", time, "output={interval: 0.002, fields: []}", *overrides)
    found = []
    with dataset("out") as file:
        for case in file["cases"].values():
            height = case["series/center_of_mass"][:, -1]
            height -= (height.max() + height.min()) / 2
            at = np.flatnonzero(height[:-1] * height[1:] < 0)
            crossings = 0.002 * (at + height[at] / (height[at] - height[at + 1]))
            found.append(3 / (crossings[6] - crossings[0]))
    assert min(found) == pytest.approx(hertz, rel=0.005)


@pytest.mark.parametrize("solver", ["{method: explicit}", "{method: implicit, tolerance: 1.0e-11}"])
def test_free_fall_ignores_internal_damping(solver):
    time = ["time={dt: 0.001, steps: 1000}", "output.every=1000", f"solver={solver}"]
    metrics = run(
        CUBE, *time, "gravity=[0,0,-9.81]", "material.damping=0.002", "probes={p: [0.2,0.4,0.9]}"
    )
    assert metrics["displacement_p_z"] == pytest.approx(-4.909905, rel=1e-10)
    with trajectory("out") as file:
        assert file["series/momentum"][1, 2] == pytest.approx(-9810, rel=1e-10)


def test_free_spin_keeps_its_angular_momentum_and_drag_slows_it():
    start = ["time={dt: 0.001, steps: 500}", "output.every=50", "material.damping=0.002"]
    start += ["initial={velocity: [1, 0, 0], spin: [1, 2, 3]}"]
    run(CUBE, *start)
    with trajectory("out") as file:
        arms = file["fields/nodes/position"][0] - 0.5
        masses = file["constants/nodes/mass"][()]
        expected = masses @ np.cross(arms, np.cross([1, 2, 3], arms))
        np.testing.assert_allclose(file["series/angular_momentum"], [expected] * 11, rtol=1e-10)
    run(CUBE, *start, "drag=2", out="drag")
    with trajectory("drag") as file:
        # The step is first order: drag^2 * dt * t / 2 is 0.1%.
        assert file["series/momentum"][-1, 0] == pytest.approx(1000 / np.e, rel=0.002)


@pytest.mark.parametrize(
    ("model", "lateral", "piola"),
    [
        ("neo_hookean", [1.095445, 0.869227, 0.774597], [-0.730769, 0.383191, 0.653846]),
        ("log_neo_hookean", [1.210767, 0.880175, 0.798078], [-0.935352, 0.378280, 0.646745]),
        ("corotated", [1.15, 0.85, 0.7], [-0.5, 0.5, 1]),
    ],
)
def test_uniaxial_stretch_between_rollers(model, lateral, piola):
    pull = "driven: [{min: [1, 0, 0], axes: [x], displacement: [0, 0, 0]}]\n"
    sweep = "sweep: {grid: {driven.0.displacement: [[-0.5, 0, 0], [0.5, 0, 0], [1, 0, 0]]}}"
    material = f"material={{youngs_modulus: 1, model: {model}}}"
    overrides = ["mode=static", material, "output.fields=[elements/stress]", "solver.load_steps=10"]
    run(CUBE + ROLLERS + pull + sweep, *overrides)
    with dataset("out") as file:
        for case, width, force in zip(file["cases"].values(), lateral, piola, strict=True):
            moved = case["series/displacement_corner"][1]
            np.testing.assert_allclose(1 + moved[1:], width, atol=1e-6)
            np.testing.assert_allclose(
                case["series/displacement_inner"][1], moved * [0.3, 0.6, 0.7], atol=1e-6
            )
            stress = case["fields/elements/stress"][1] * (1 + moved[1]) ** 2
            np.testing.assert_allclose(stress, [[force, 0, 0, 0, 0, 0]] * 48, atol=1e-6)


@pytest.mark.parametrize("load", ["force: [-3, 0, 0]", "pressure: 3"])
def test_two_materials_in_a_row_give_way_as_springs_in_series(load):
    materials = "materials=[{min: [0.5, 0, 0], youngs_modulus: 3.0e+5}]"
    loads = f"loads=[{{min: [1, 0, 0], {load}}}]"
    metrics = run(CUBE + ROLLERS, "mode=static", "material.poisson_ratio=0", materials, loads)
    # Strains of 3e-5 leave the linear answer by about as much.
    assert metrics["displacement_corner_x"] == pytest.approx(-3 * (0.5 / 1e5 + 0.5 / 3e5), rel=1e-4)


def test_springs_share_a_load_with_the_body():
    text = """
kind: fem
mode: static
body: {box: {min: [0, 0], max: [2, 1], cells: [2, 1]}}
material: {youngs_modulus: 2.0e+5, poisson_ratio: 0}
fixed: [{max: [0, 1]}]
springs:
  - {from: [0, 0], to: [2, 0.1], stiffness: 1.5e+5}
  - {from: [0, 1], to: [2, 0.9], stiffness: 1.5e+5}
loads: [{center: [2, 0], radius: 0.1, force: [2, 0]}, {center: [2, 1], radius: 0, force: [2, 0]}]
probes: {end: [2, 0.5]}
"""
    assert run(text)["displacement_end_x"] == pytest.approx(4 / (1e5 + 3e5), rel=1e-4)


def test_a_block_slides_as_far_as_coulomb_says():
    floor = ["floor={friction: 0.25}", "gravity=[0,0,-9.81]", "initial.velocity=[1,0,0]"]
    material = "material={youngs_modulus: 1.0e+7, damping: 0.001}"
    run(CUBE, *floor, material, "time={dt: auto, duration: 0.8}", "output.interval=0.1")
    with trajectory("out") as file:
        assert file["fields/nodes/position"][..., 2].min() > -1e-12
        slid = file["series/center_of_mass"][-1, 0] - 0.5
    assert slid == pytest.approx(1 / (2 * 0.25 * 9.81), rel=0.01)


def test_driven_nodes_follow_their_motion():
    driven = "driven=[{max: [1, 1, 0], motion: {velocity: [0.1, 0, 0], spin: 0.5}}]"
    run(CUBE, driven, "time={dt: auto, duration: 1}", "output.interval=1")
    with trajectory("out") as file:
        before, after = file["fields/nodes/position"][()] @ [1, 1j, 0] - (0.5 + 0.5j)
        held = file["constants/nodes/held"][()].all(axis=1)
    assert held.sum() == 9
    np.testing.assert_allclose(after[held], before[held] * np.exp(0.5j) + 0.1, atol=1e-12)


def test_the_jelly_lands_and_gains_no_energy():
    run(EXAMPLES / "jelly_drop.yaml", "body.box.cells=[10,3,3]")
    with trajectory("out") as file:
        energy = sum(file[f"series/{n}_energy"][()] for n in ("kinetic", "elastic", "potential"))
        assert file["fields/nodes/position"][..., 2].min() == pytest.approx(0, abs=1e-12)
    assert energy.max() < energy[0] + 0.01
    assert energy[-1] < energy[0] - 1


@pytest.mark.full
def test_small_strains_agree_with_scikit_fem_on_an_irregular_mesh():
    peers = ROOT / "perf" / "peers"
    command = [peers / "python", "-B", peers / "fem_small_strain.py", "--program", LISSOM]
    lines = subprocess.check_output(command, text=True, timeout=TIMEOUT).splitlines()
    errors = np.array([line.split()[2::2] for line in lines], float)
    assert errors.shape == (3, 2)
    assert errors.max() < 1e-3
