"""Rods in ParaView's reader, the exports and the Python package."""

import json
import subprocess
import sys

import numpy as np
from matplotlib.image import imread
from numpy.testing import assert_array_equal
from programs import EXAMPLES, ROOT, dataset, environment, lissom, results, trajectory, write
from rods import ROD
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

from lissom import FrameWindows

ROPE = ["run", EXAMPLES / "rope_gradient.yaml", "time.duration=0.1", "-o", "out"]


def grid_at(time):
    reader = vtkHDFReader()
    reader.SetFileName("out/trajectory.vtkhdf")
    reader.UpdateInformation()
    reader.UpdateTimeStep(time)
    return reader.GetOutput()


def test_vtk_reads_lines_with_their_tension():
    lissom(*ROPE)
    with trajectory("out") as file:
        grid = grid_at(file["time"][3])
        assert [grid.GetCellType(c) for c in range(grid.GetNumberOfCells())] == [1] + [3] * 25
        points = vtk_to_numpy(grid.GetPoints().GetData())
        ids = vtk_to_numpy(grid.GetCells().GetConnectivityArray())
        ends = file["fields/vertices/position"][3][file["constants/edges/connectivity"]]
        assert_array_equal(points[ids[1:]].reshape(25, 2, 3), ends)
        tension = vtk_to_numpy(grid.GetCellData().GetArray("tension"))
        assert_array_equal(tension[1:], file["fields/edges/tension"][3])


def test_vtk_reads_the_surfaces_of_bodies_where_they_are():
    box = "{shape: {box: {center: [1, 0, 0], size: [0.2, 0.4, 0.6]}}, motion: {spin: [0, 0, 5]}}"
    lissom(*ROPE, f"bodies=[{box}]", "output.fields=[vertices/position, body_vertices/position]")
    grid = grid_at(0.1)
    types = [grid.GetCellType(cell) for cell in range(grid.GetNumberOfCells())]
    with trajectory("out") as file:
        assert types.count(5) == len(file["constants/bodies/faces"])
        x, y, z = (file["fields/body_vertices/position"][-1] - [1, 0, 0]).T
    turned = np.abs([np.cos(0.5) * x + np.sin(0.5) * y, np.cos(0.5) * y - np.sin(0.5) * x, z])
    np.testing.assert_allclose((turned.T / [0.1, 0.2, 0.3]).max(axis=1), 1)


def test_the_exports_have_vertices_edges_and_actions():
    lissom(*ROPE)
    lissom("export", "out", "--format", "csv", "-o", "tables")
    lissom("export", "out", "--format", "ply", "-o", "frames")
    with trajectory("out") as file:
        tension = [float(row["tension"]) for row in results("tables", "edges.csv")]
        assert_array_equal(tension, file["fields/edges/tension"][()].ravel())
        action = [float(row["action_x"]) for row in results("tables", "series.csv")]
        assert_array_equal(action, file["series/action"][:, 0, 0])
    assert b"element edge 25\n" in np.fromfile("frames/frame-000005.ply", "u1").tobytes()


def test_windows_pair_actions_with_frames():
    lissom(*ROPE)
    window = FrameWindows(
        "out", split=None, fields=["grippers/position", "series/action"], length=3
    )[1]
    assert_array_equal(np.diff(window["grippers/position"], axis=0), window["series/action"][:2])


def test_a_picture_shows_the_tension():
    lissom(*ROPE)
    command = [
        sys.executable,
        "-m",
        "lissom",
        "plot",
        "out",
        "-o",
        "rope.png",
        "--frames",
        "1",
        "0",
    ]
    subprocess.run(command, check=True, env=environment({"PYTHONPATH": ROOT / "analysis"}))
    picture = imread("rope.png")
    # Taut is red or yellow, and the rope starts slack. The colour bar is in the right sixth.
    taut = (picture[..., 0] > picture[..., 2] + 0.2).sum(axis=0)
    assert taut[: len(taut) // 2].sum() > 500
    assert taut[len(taut) // 2 : 5 * len(taut) // 6].sum() == 0


def test_a_case_with_a_text_among_many_parameters_is_exported():
    numbers = ("youngs_modulus", "density", "damping", "twist_damping", "friction", "shear_modulus")
    case = {f"rods.0.material.{name}": 1000 for name in numbers}
    case |= {"rods.0.radius": 0.01, "rods.0.tip": "pinned", "gravity": [0, 0, -1]}
    sweep = f"sweep={json.dumps({'cases': [case]})}"
    lissom("run", write("rod.yaml", ROD), "rods.0.material.poisson_ratio=null", sweep, "-o", "out")
    lissom("export", "out", "--format", "vtkhdf", "--case", 0, "-o", "trajectory.vtkhdf")
    with trajectory(".") as copy, dataset("out") as file:
        (original,) = file["cases"].values()
        np.testing.assert_equal(dict(copy["parameters"].attrs), case)
        np.testing.assert_equal(dict(copy["metrics"].attrs), dict(original["metrics"].attrs))
