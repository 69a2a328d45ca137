"""Compares each frame as VTK's reader sees it with the arrays that h5py sees.

It is a program of its own, so that a Python with an older VTK can run it.
"""

import sys

import h5py
import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOHDF import vtkHDFReader

CELL_TYPES = {"vertex": 1, "line": 3, "triangle": 5, "tetrahedron": 10}


def sets_of(file):
    """The group that describes each set, in the order of their cells."""
    moving = sorted(file["fields"].items(), key=lambda item: item[1].attrs["cell"])
    return moving + [item for item in file.get("constants", {}).items() if "cell" in item[1].attrs]


def frame_of(file, set_name, name, frame):
    fields = file["fields"].get(set_name, {})
    if name not in fields:
        values = file["constants"][set_name][name][()]
    elif "offsets" in fields:
        values = fields[name][fields["offsets"][frame] : fields["offsets"][frame + 1]]
    else:
        values = fields[name][frame]
    return np.pad(values, [(0, 0), (0, 1)]) if values.shape[1:] == (2,) else values


def same(found, expected):
    assert found.dtype == expected.dtype
    np.testing.assert_array_equal(found, expected)


def check_body(grid, file, frame):
    """Its cells are connected sets, whose nodes are the only points."""
    same(vtk_to_numpy(grid.GetPoints().GetData()), frame_of(file, "nodes", "position", frame))
    sets = {name: group for name, group in sets_of(file) if name != "nodes"}
    cells = {name: file["constants"][name]["connectivity"][()] for name in sets}
    ids = vtk_to_numpy(grid.GetCells().GetConnectivityArray())
    np.testing.assert_array_equal(ids, np.concatenate([rows.ravel() for rows in cells.values()]))
    sizes = np.diff(vtk_to_numpy(grid.GetCells().GetOffsetsArray()))
    assert [(grid.GetCellType(cell), size) for cell, size in enumerate(sizes)] == [
        (CELL_TYPES[sets[name].attrs["cell"]], len(row)) for name in sets for row in cells[name]
    ]
    for name in file["fields/nodes"].keys() - {"position"}:
        values = vtk_to_numpy(grid.GetPointData().GetArray(name))
        same(values, frame_of(file, "nodes", name, frame))
    for name in file["fields"].get("elements", {}):
        values = vtk_to_numpy(grid.GetCellData().GetArray(name))[: len(cells["elements"])]
        same(values, frame_of(file, "elements", name, frame))


def check_frame(grid, file, frame):
    if "constants/elements/connectivity" in file:
        check_body(grid, file, frame)
        return
    first = 0
    for set_name, fields in sets_of(file):
        corners = fields.attrs["points"].split(",")
        count = len(frame_of(file, set_name, corners[0], frame))
        cells = np.arange(first, first + count)
        first += count
        if count == 0:
            continue
        assert {grid.GetCellType(cell) for cell in cells} == {CELL_TYPES[fields.attrs["cell"]]}
        starts = vtk_to_numpy(grid.GetCells().GetOffsetsArray())[cells]
        ids = vtk_to_numpy(grid.GetCells().GetConnectivityArray())
        points = vtk_to_numpy(grid.GetPoints().GetData())
        for k, name in enumerate(corners):
            same(points[ids[starts + k]], frame_of(file, set_name, name, frame))
        for name in file["fields"].get(set_name, {}).keys() - {"offsets", *corners}:
            on_points = fields.attrs["cell"] == "vertex"
            values = (grid.GetPointData() if on_points else grid.GetCellData()).GetArray(name)
            rows = ids[starts] if on_points else cells
            same(vtk_to_numpy(values)[rows], frame_of(file, set_name, name, frame))
    assert grid.GetNumberOfCells() == first


def check(path):
    reader = vtkHDFReader()
    reader.SetFileName(path)
    reader.UpdateInformation()
    with h5py.File(path, locking=False) as file:
        times = file["time"][()]
        if len(times) > 1:
            key = vtkStreamingDemandDrivenPipeline.TIME_STEPS()
            np.testing.assert_array_equal(reader.GetOutputInformation(0).Get(key), times)
        frames = np.arange(len(times))
        for frame in [*frames, *np.random.default_rng(0).permutation(frames)]:
            reader.UpdateTimeStep(times[frame])
            check_frame(reader.GetOutput(), file, frame)
        print(len(times))


if __name__ == "__main__":
    check(sys.argv[1])
