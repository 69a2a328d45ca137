"""Soft bodies whose numbers could be wrong without a word."""

import numpy as np
import pytest
from programs import lissom, results, write

CUBE = """
kind: fem
body: {box: {min: [0, 0, 0], max: [0.2, 0.2, 0.2], cells: [3, 3, 3]}}
material: {youngs_modulus: 1.0e5, poisson_ratio: 0.45, damping: 0.01}
"""
CORNERS = np.array([[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0], [0, 0, 0.1]], np.float32).astype(float)
POINTS = "".join(f"{x} {y} {z}\n" for x, y, z in CORNERS)
VTK = f"# vtk DataFile Version 3.0\nt\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 double\n{POINTS}"
VTK += "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n"


def run(text, *overrides, out="out", expect=0):
    config = write("body.yaml", text)
    return lissom("run", config, *overrides, "-o", out, "--threads", 1, expect=expect).stderr


def from_file(name):
    return f"kind: fem\nmode: static\nbody: {{file: {name}}}\nmaterial: {{youngs_modulus: 1.0e5}}\n"


def test_a_step_that_a_squeezed_body_outgrows_is_reported():
    text = CUBE + "time: {dt: auto, duration: 2}\noutput: {interval: 0.1}\n"
    text += "fixed: [{max: [0, 1, 1]}]\n"
    text += "driven: [{min: [0.2, 0, 0], motion: {velocity: [-0.04, 0, 0]}}]\n"
    assert "has stiffened" in run(text)
    assert "warning" not in run(text, "time.dt=5e-5", out="short")
    unstable, stable = results("out")[0], results("short")[0]
    assert float(stable["dt_over_limit"]) < 1 < float(unstable["dt_over_limit"])
    assert float(unstable["kinetic_energy"]) > 100 * float(stable["kinetic_energy"])


@pytest.mark.parametrize("model", ["neo_hookean", "corotated"])
def test_the_energy_of_steel_under_its_weight_follows_hookes_law(model):
    text = CUBE + "mode: static\ngravity: [0, 0, -9.81]\nfixed: [{max: [1, 1, 0]}]\n"
    settings = [f"material.model={model}", "body.scale=0.05"]
    run(text, *settings, "sweep.grid={material.youngs_modulus: [2.0e6, 2.0e11]}")
    soft, steel = (float(row["elastic_energy"]) for row in results("out"))
    assert 1e5 * steel / soft == pytest.approx(1, rel=1e-3)  # The softer strains by 5e-5.


def test_a_border_includes_nodes_stored_in_single_precision():
    write("tet.vtk", VTK)
    text = from_file("tet.vtk") + "gravity: [0, 0, -1]\nfixed: [{max: [0.1, 0.1, 0]}]\n"
    run(text)
    run(text, "fixed.0.max=[1,1,0]", out="wide")
    assert results("out") == results("wide")


def test_a_spring_that_sets_the_limit_is_blamed():
    text = CUBE + "time: {dt: 1.0e-4, steps: 0}\n"
    text += "springs: [{from: [0, 0, 0], to: [0.2, 0.2, 0.2], stiffness: 1.0e12}]\n"
    assert "the stiffest spring sets" in run(text)


def test_a_tag_that_holds_the_whole_body_is_warned_of():
    assert "every node is held" in run(CUBE + "mode: static\nfixed: [{tag: 0}]\n")


def test_files_cut_where_they_still_parse():
    fixed = "fixed: [{max: [1, 1, 0]}]\n"
    write("cut.vtk", VTK[:-2])
    assert "a cell of type 1 has 4 nodes" in run(from_file("cut.vtk") + fixed, expect=2)
    vertices = POINTS.replace("\n", " 0\n")
    faces = "1 3 2 0\n1 2 4 0\n2 3 4 0\n3 1 4 0\n"
    medit = f"MeshVersionFormatted 2\nDimension 3\nVertices\n4\n{vertices}Triangles\n4\n{faces}"
    write("cut.mesh", medit)
    assert "cut short" in run(from_file("cut.mesh") + fixed, expect=2)
    rows = "".join(f"{n} {row}\n" for n, row in enumerate(POINTS.splitlines()))
    write("cut.node", f"4 3 0 0\n{rows}")
    write("cut.ele", "1 4 0\n0 0 1 2 3")
    assert "cut.ele has no final line end" in run(from_file("cut.ele") + fixed)
