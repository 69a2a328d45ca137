"""What `gradient` writes, against central differences of whole runs."""

import copy
import json

import numpy as np
import pytest
from programs import lissom, results, write
from rods import run

SCENE = {
    "kind": "rod",
    "time": {"dt": 0.0005, "duration": 0.11},
    "output": {"interval": 0.02},
    "gravity": [0, 0, -9.81],
    "rods": [
        {
            "curve": {"from": [0, 0, 0], "to": [0.3, 0, 0]},
            "elements": 6,
            "radius": 0.01,
            "material": {
                "youngs_modulus": [1e6, 2e6],
                "poisson_ratio": 0.3,
                "density": 1000,
                "damping": 2,
                "twist_damping": 1,
                "yield_curvature": 0.5,
                "creep_rate": 20,
            },
            "rest_shape": {"curvature_1": 2},
            "initial": {"velocity": [0.1, 0.2, 0.3]},
            "loads": [{"force": [0, 0.2, 0], "torque": [0.01, 0, 0], "start": 0.01, "ramp": 0.05}],
        }
    ],
    "grippers": [
        {
            "at": 0,
            "hold": "clamped",
            "motion": {
                "waypoints": [[0.04, 0, 0.01, 0, 0.2, 0, 0], [0.1, 0.01, 0, 0.02, 0, 0.3, 0]]
            },
        }
    ],
    "gradient": {
        "targets": [
            {"point": [0.2, 0.1, 0]},
            {"at": 0.5, "point": [0, 0, 0], "frames": "all", "weight": 0.5},
            {"file": "tracks.csv", "weight": 2},
        ]
    },
}
TRACKS = "t,at,x,y,z\n0.03,0.3,0.1,0,0\n0.03,1,0.3,0,0\n0.09,0.3,0.1,0.06,0\n0.09,1,0.3,0,0.06\n"


def value_at(scene, path):
    for name in path.split("."):
        scene = scene[int(name) if name.isdigit() else name]
    return scene


def differences(scene, paths, step=1e-6):
    """The derivative of the loss by each number, from one sweep."""
    sizes = [step * max(abs(value_at(scene, path)), 0.1) for path in paths]
    cases = [
        {path: value_at(scene, path) + sign * size}
        for path, size in zip(paths, sizes, strict=True)
        for sign in (1, -1)
    ]
    swept = write("swept.yaml", json.dumps(scene | {"sweep": {"cases": cases}}))
    lissom("run", swept, "-o", "swept", "--threads", 1, "--overwrite")
    losses = np.array([float(row["loss"]) for row in results("swept")])
    return (losses[::2] - losses[1::2]) / (2 * np.array(sizes))


def check(scene, claimed, rtol=1e-5):
    assert np.abs(list(claimed.values())).min() > 0
    found = differences(scene, list(claimed))
    for (path, value), difference in zip(claimed.items(), found, strict=True):
        # The loss is good to about 1e-14, and the step is 1e-6 of the number.
        noise = 1e-8 / max(abs(value_at(scene, path)), 0.1)
        assert value == pytest.approx(difference, rel=rtol, abs=noise), path


def by_keys(rod):
    return {name[9:]: value for name, value in rod.items() if name.startswith("gradient.")}


def run_scene(scene):
    write("tracks.csv", TRACKS)
    return run(config=write("scene.yaml", json.dumps(scene)))


def test_the_loss_is_that_of_the_stored_frames():
    rod = run_scene(SCENE)
    x, t = rod["vertices/position"], rod["time"]
    loss = np.sum((x[-1, 6] - [0.2, 0.1, 0]) ** 2) + 0.5 * np.sum(x[:, 3] ** 2) / len(t)
    for frame in (2, 3, 4):
        gone = t[frame] - 0.03
        loss += 2 / 3 * np.sum((x[frame, [2, 6]] - [[0.1, gone, 0], [0.3, 0, gone]]) ** 2)
    assert rod["loss"] == pytest.approx(loss, rel=1e-13)


def test_the_derivatives_by_materials_controls_and_the_start():
    rod = run_scene(SCENE)
    claimed = by_keys(rod)
    assert np.isnan(claimed.pop("rods.0.material.friction"))
    assert len(claimed) == 8
    for axis in range(3):
        claimed[f"rods.0.initial.velocity.{axis}"] = rod["gradient/vertex_velocity"][:, axis].sum()
        for name in ("force", "torque"):
            claimed[f"rods.0.loads.0.{name}.{axis}"] = rod[f"gradient/load_{name}"][0, axis]
        for row in range(2):
            key = f"grippers.0.motion.waypoints.{row}"
            claimed[f"{key}.{1 + axis}"] = rod["gradient/waypoint_position"][row, axis]
            claimed[f"{key}.{4 + axis}"] = rod["gradient/waypoint_rotation"][row, axis]
    check(SCENE, claimed)


def test_the_derivatives_through_a_floor_and_a_free_body():
    scene = copy.deepcopy(SCENE)
    item = scene["rods"][0]
    item["material"] = {"youngs_modulus": 1e6, "density": 1000, "friction": 0.4}
    del item["loads"], item["rest_shape"], item["initial"]
    scene["floor"] = {"height": -0.01, "friction": 0.2}
    scene["grippers"] = [{"at": 0, "motion": {"waypoints": [[0.1, -0.03, 0.01, 0]]}}]
    ball = {"shape": {"sphere": {"center": [0.2, 0.022, 0.001], "radius": 0.011}}}
    ball |= {"density": 5000, "friction": 0.3, "damping": 1}
    scene["bodies"] = [ball | {"initial": {"velocity": [0.1, -0.5, 0], "spin": [0, 0, 1]}}]
    scene["gradient"]["targets"] = [{"body": 0, "point": [0, 0, 0]}, {"point": [0.3, 0.1, 0]}]
    rod = run_scene(scene)
    names = ["floor.friction", "bodies.0.friction", "bodies.0.density", "bodies.0.damping"]
    claimed = {name: rod[f"gradient.{name}"] for name in [*names, "rods.0.material.friction"]}
    for axis in range(2):
        claimed[f"bodies.0.initial.velocity.{axis}"] = rod["gradient/body_velocity"][0, axis]
        claimed[f"bodies.0.shape.sphere.center.{axis}"] = rod["gradient/body_position"][0, axis]
    claimed["bodies.0.initial.spin.0"] = rod["gradient/body_spin"][0, 0]
    check(scene, claimed)


def test_the_derivatives_through_a_soft_body():
    scene = copy.deepcopy(SCENE) | {"gravity": [0, 0, 0], "solver": {"cell": 0.02}}
    scene["time"]["duration"] = 0.04
    material = {"youngs_modulus": 1e4, "poisson_ratio": 0.3, "density": 900, "viscosity": 1}
    shape = {"sphere": {"center": [0.2, 0.035, 0.003], "radius": 0.02}}
    scene["soft_bodies"] = [
        {"shape": shape, "material": material, "initial": {"velocity": [0, -0.5, 0]}}
    ]
    scene["gradient"]["targets"] = [{"soft_body": 0, "point": [0.2, 0.5, 0]}]
    rod = run_scene(scene)
    names = [f"soft_bodies.0.material.{name}" for name in material]
    claimed = {name: rod[f"gradient.{name}"] for name in names}
    claimed["soft_bodies.0.initial.velocity.1"] = rod["gradient/particle_velocity"][:, 1].sum()
    check(scene, claimed)


def test_the_derivatives_by_sections_by_the_place_and_by_actions():
    scene = copy.deepcopy(SCENE)
    item = scene["rods"][0]
    item |= {"inextensible": True, "material": {"shear_modulus": 3e5}}
    item["section"] = {"bending_stiffness": 0.01, "mass_per_length": 0.3}
    item["curve"]["translate"] = [0, 0, 0]
    scene["grippers"] = [{"at": 0, "motion": {"velocity": [0.1, 0, 0.2]}}]
    rod = run_scene(scene)
    names = ["material.shear_modulus", "section.bending_stiffness", "section.mass_per_length"]
    claimed = {f"rods.0.{name}": rod[f"gradient.rods.0.{name}"] for name in names}
    by_action = rod["gradient/action"][:-1, 0]
    for axis in range(3):
        claimed[f"grippers.0.motion.velocity.{axis}"] = np.diff(rod["time"]) @ by_action[:, axis]
    check(scene, claimed)
    scene["grippers"] = []
    by_position = run_scene(scene)["gradient/vertex_position"].sum(axis=0)
    check(scene, {f"rods.0.curve.translate.{axis}": by_position[axis] for axis in range(3)})


def straight_scene(material, section):
    rod = {
        "curve": {"from": [0, 0, 0], "to": [0.3, 0, 0]},
        "elements": 6,
        "radius": 0.01,
        "material": {"youngs_modulus": 1e6, "density": 1000} | material,
        "section": section,
        "root": "clamped",
    }
    targets = [{"point": [0.2, 0.1, 0]}]
    return SCENE | {"rods": [rod], "grippers": [], "gradient": {"targets": targets}}


def test_equal_bending_stiffnesses_have_their_own_derivatives():
    scene = straight_scene({}, {"bending_stiffness": 0.01, "bending_stiffness_2": 0.01})
    scene["gravity"] = [0, 3, -9.81]
    found = by_keys(run_scene(scene))
    check(scene, {path: value for path, value in found.items() if "bending" in path})


def test_a_zero_without_a_slope_has_no_derivative():
    zeros = {"friction": 0, "creep_rate": 0}
    scene = straight_scene(zeros | {"yield_curvature": 0.1}, {"bending_stiffness": 0})
    rod = run_scene(scene | {"floor": {"height": -1, "friction": 0}})
    lacking = {path for path, value in by_keys(rod).items() if np.isnan(value)}
    assert lacking == {
        "floor.friction",
        "rods.0.section.bending_stiffness",
        *(f"rods.0.material.{name}" for name in zeros),
    }
    assert "warning" not in rod["stderr"]


def test_a_derivative_that_overflows_is_warned_of():
    scene = straight_scene({}, {})
    scene["gradient"]["targets"] = [{"point": [100, 0, 0], "weight": 1e308}]
    assert "is not finite" in run_scene(scene)["stderr"]
