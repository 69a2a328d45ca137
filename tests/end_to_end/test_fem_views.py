"""Triangles and tetrahedra in the exports and in pictures."""

import subprocess
import sys

import numpy as np
import pytest
from matplotlib.image import imread
from programs import EXAMPLES, ROOT, environment, lissom, results, trajectory
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOPLY import vtkPLYReader

JELLY = ["run", EXAMPLES / "jelly_drop.yaml", "body.box.cells=[5,2,2]", "output.interval=0.25"]
JELLY += ["-o", "out"]
STRIP = ["run", EXAMPLES / "shaken_strips.yaml", "--case", 0, "time.duration=0.04", "-o", "out"]


def surface(path):
    reader = vtkPLYReader()
    reader.SetFileName(path)
    reader.Update()
    points = vtk_to_numpy(reader.GetOutput().GetPoints().GetData()).astype(float)
    return points[vtk_to_numpy(reader.GetOutput().GetPolys().GetConnectivityArray()).reshape(-1, 3)]


def test_ply_has_the_outside_of_tetrahedra_facing_outwards():
    lissom(*JELLY)
    lissom("export", "out", "--format", "ply", "-o", "frames")
    faces = surface("frames/frame-000002.ply")
    assert len(faces) == 4 * (10 + 10 + 4)
    with trajectory("out") as file:
        # VTK reads the points in single precision.
        assert np.linalg.det(faces).sum() / 6 == pytest.approx(
            file["series/deformed_volume"][2], rel=1e-5
        )


def test_ply_has_every_triangle_with_its_stress():
    lissom(*STRIP)
    lissom("export", "out", "--format", "ply", "-o", "frames")
    rows = np.fromfile("frames/frame-000002.ply", "u1")[-192 * 17 :].view("u1, 3<i4, <f4")
    with trajectory("out") as file:
        corners = file["fields/nodes/position"][2][file["constants/elements/connectivity"]]
        np.testing.assert_array_equal(surface("frames/frame-000002.ply")[..., :2], corners)
        np.testing.assert_array_equal(rows["f2"], file["fields/elements/von_mises"][2])


def test_csv_has_the_connectivity_once():
    lissom(*JELLY)
    lissom("export", "out", "--format", "csv", "-o", "tables")
    rows = results("tables", "elements_connectivity.csv")
    corners = [[int(row[f"node_{k}"]) for k in range(4)] for row in rows]
    stress = [float(row["von_mises"]) for row in results("tables", "elements.csv")]
    with trajectory("out") as file:
        np.testing.assert_array_equal(corners, file["constants/elements/connectivity"])
        np.testing.assert_array_equal(stress, file["fields/elements/von_mises"][()].ravel())


@pytest.mark.parametrize(("run", "options"), [(JELLY, []), (STRIP, ["--frames", "0", "2"])])
def test_a_picture_shows_the_stress(run, options):
    lissom(*run)
    command = [sys.executable, "-m", "lissom", "plot", "out", "-o", "body.png", *options]
    subprocess.run(command, check=True, env=environment({"PYTHONPATH": ROOT / "analysis"}))
    picture = imread("body.png")
    # Stress is red or yellow. The colour bar is in the right fifth, and the series at the foot.
    panels = picture[: int(0.6 * len(picture)), : int(0.8 * picture.shape[1])]
    assert (panels[..., 0] > panels[..., 2] + 0.2).sum() > 500
