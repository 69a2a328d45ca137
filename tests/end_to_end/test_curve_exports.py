"""Rods leave as OBJ and .hair files, which parsers written here and our own readers take back."""

import struct
from pathlib import Path

import numpy as np
import pytest
from programs import EXAMPLES, dataset, files, lissom, trajectory, write
from rods import run

SCENE = """
kind: rod
time: {dt: 1.0e-4, steps: 20}
output: {every: 10}
rods:
  - curve: {from: [0, 0, 0], to: [1, 0, 0]}
    elements: 4
    radius: [0.02, 0.004]
    material: &rubber {youngs_modulus: 1.0e+6, density: 1000}
  - curve: {circle: {center: [0, 2, 0], radius: 0.5}}
    elements: 30
    radius: 0.01
    material: *rubber
  - {curve: {from: [0, 4, 0], to: [0, 5, 1]}, elements: 1, radius: 0.03, material: *rubber}
"""
# The vertices of each curve, and the radii of the first: the means of its edges'.
CURVES = [[*range(5)], [*range(5, 35), 5], [35, 36]]
TAPER = [0.018, 0.016, 0.012, 0.008, 0.006]


def parse_obj(path):
    rows = [line.split() for line in Path(path).read_text().splitlines()]
    points = np.array([row[1:] for row in rows if row[0] == "v"], float)
    return points, [[int(word) - 1 for word in row[1:]] for row in rows if row[0] == "l"]


def parse_hair(path):
    """The bits of its arrays, the segments of each strand, the points and the thicknesses."""
    content = Path(path).read_bytes()
    mark, strands, count, arrays, segments = struct.unpack_from("<4s4I", content)
    assert mark == b"HAIR"
    listed = strands if arrays & 1 else 0
    counts = np.frombuffer(content, "<u2", listed, 128).tolist() or [segments] * strands
    numbers = np.frombuffer(content, "<f4", offset=128 + 2 * listed)
    assert len(numbers) == 4 * count
    return arrays, counts, numbers[: 3 * count].reshape(-1, 3), numbers[3 * count :]


@pytest.fixture
def positions():
    lissom("run", write("scene.yaml", SCENE), "-o", "out")
    with trajectory("out") as file:
        return file["fields/vertices/position"][()]


def test_obj_has_every_digit_of_every_frame(positions):
    lissom("export", "out", "--format", "obj", "-o", "lines")
    assert sorted(files("lines")) == [f"frame-00000{frame}.obj" for frame in range(3)]
    for frame in range(3):
        points, lines = parse_obj(f"lines/frame-00000{frame}.obj")
        np.testing.assert_array_equal(points, positions[frame])
        assert lines == CURVES


def test_hair_has_points_and_thicknesses(positions):
    lissom("export", "out", "--format", "hair", "-o", "last/groom.hair")
    arrays, segments, points, thicknesses = parse_hair("last/groom.hair")
    assert (arrays, segments) == (7, [4, 30, 1])
    np.testing.assert_array_equal(points, positions[-1, np.concatenate(CURVES)].astype("f4"))
    np.testing.assert_allclose(thicknesses / 2, TAPER + [0.01] * 31 + [0.03] * 2, rtol=1e-6)


@pytest.mark.parametrize(("form", "radius", "error"), [("obj", 0.01, 0), ("hair", "null", 1e-6)])
def test_an_export_starts_another_run(positions, form, radius, error):
    lissom("export", "out", "--format", form, "-o", f"last.{form}")
    again = run(f"rods.0.curve={{file: last.{form}}}", "rods.0.elements=null",
                f"rods.0.radius={radius}", "time={dt: 1.0e-4, steps: 0}")  # fmt: skip
    np.testing.assert_allclose(again["vertices/position"][0], positions[-1], rtol=0, atol=error)
    assert again["rods/closed"].tolist() == [0, 1, 0]
    assert again["edges/radius"][-1] == pytest.approx(0.03 if form == "hair" else 0.01)


def test_a_dataset_gives_a_folder_for_each_case():
    rod = "{curve: {random: {count: 3, length: 1}}, elements: 20, radius: 0.01, material: "
    rod += "{youngs_modulus: 1.0e+6, density: 1000}}"
    scene = write("scene.yaml", SCENE)
    lissom("run", scene, f"rods=[{rod}]", "time.steps=0", "sweep.samples=2", "-o", "out")
    lissom("export", "out", "--format", "hair", "-o", "all")
    assert sorted(files("all")) == [f"case-00000{case}/frame-000000.hair" for case in range(2)]
    arrays, segments, points, _ = parse_hair("all/case-000001/frame-000000.hair")
    assert (arrays, segments) == (6, [20] * 3)
    with dataset("out") as file:
        stored = file["cases/000001/fields/vertices/position"][0]
    np.testing.assert_array_equal(points, stored.astype("f4"))

    refusal = lissom("export", "out", "--format", "obj", "-o", "one.obj", expect=2).stderr
    assert "an obj file holds one case; name it with --case" in refusal
    lissom("export", "out", "--format", "obj", "--case", 1, "-o", "one.obj")
    np.testing.assert_array_equal(parse_obj("one.obj")[0], stored)


def test_what_has_no_curves_is_refused():
    lissom("run", EXAMPLES / "leapfrog.yaml", "time.steps=0", "-o", "rings")
    lissom("run", write("scene.yaml", SCENE), "output.fields=[vertices/velocity]", "-o", "blind")
    for folder, cause in [("rings", "has no rods"), ("blind", "left vertices/position out")]:
        assert cause in lissom("export", folder, "--format", "obj", "-o", "x", expect=2).stderr
        assert not Path("x").exists()
