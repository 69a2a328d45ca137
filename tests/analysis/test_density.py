"""Density volumes, as VTK reads them."""

from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

from analysis.viewing import view, write_points, write_rings


def write_smoke(folder, points, groups):
    """No tracers in frame 0, and these in frame 1."""
    with write_rings(folder, [1.0], 2) as file:
        write_points(file, "tracers", points, group=groups, offsets=[0, 0, len(points)])
    return folder


def read(path):
    """The grid's points, the volume of a cell, and the arrays."""
    reader = vtkXMLImageDataReader(file_name=str(path))
    reader.Update()
    image = reader.GetOutput()
    data = image.GetPointData()
    arrays = [data.GetArray(k) for k in range(data.GetNumberOfArrays())]
    points = np.array([image.GetPoint(k) for k in range(image.GetNumberOfPoints())])
    return points, np.prod(image.GetSpacing()), {a.GetName(): vtk_to_numpy(a) for a in arrays}


@pytest.mark.parametrize("blur", [0, 1, 2.5])
def test_each_group_keeps_its_count_and_its_centre(tmp_path, blur):
    groups = np.repeat([0, 3], [300, 200])
    tracers = np.random.default_rng(0).normal(size=(500, 3)) * [1, 0.5, 0.2] + groups[:, None]
    write_smoke(tmp_path, tracers, groups)
    assert view("density", tmp_path, "-o", tmp_path / "v", "--cells", 12, "--blur", blur) == (0, "")
    listed = [e.attrib for e in ElementTree.parse(tmp_path / "v/density.pvd").iter("DataSet")]
    assert [float(entry["timestep"]) for entry in listed] == [0, 0.5]
    (before, _, empty), (points, cell, arrays) = (read(tmp_path / "v" / e["file"]) for e in listed)
    assert_allclose(before, points)
    assert not empty["density"].any()
    for name, chosen in {
        "density": groups >= 0,
        "density_0": groups == 0,
        "density_3": groups == 3,
    }.items():
        assert arrays[name].sum() * cell == pytest.approx(chosen.sum(), rel=1e-5)
        centre = np.average(points, axis=0, weights=arrays[name])
        assert_allclose(centre, tracers[chosen].mean(axis=0), atol=1e-5)


def test_a_lattice_has_its_density_within_a_chosen_box(tmp_path):
    lattice = 0.1 * np.indices((30, 30, 30)).reshape(3, -1).T
    write_smoke(tmp_path, lattice, np.zeros(len(lattice), int))
    options = ["--box", 1, 1, 1, 2, 1.8, 1.6, "--cells", 5, "--blur", 0, "--frames", -1]
    assert view("density", tmp_path, "-o", tmp_path / "v", *options) == (0, "")
    points, _, arrays = read(tmp_path / "v/density-000001.vti")
    assert_allclose(points[[0, -1]], [[1, 1, 1], [2, 1.8, 1.6]])
    assert_allclose(arrays["density"], 1000, rtol=1e-5)


def test_a_case_without_tracers_is_refused(tmp_path):
    write_rings(tmp_path / "bare", [1.0], 1).close()
    write_smoke(tmp_path / "late", np.eye(3), [0, 0, 0])
    for name, cause in [
        ("bare", "has no tracers/position"),
        ("late", "no tracers in these frames"),
    ]:
        code, errors = view("density", tmp_path / name, "-o", tmp_path / "v", "--frames", 0)
        assert code == 2
        assert cause in errors


def test_a_box_without_tracers_and_a_files_name_for_the_folder_are_pointed_out(tmp_path):
    write_smoke(tmp_path, np.eye(3), [0, 0, 0])
    far = view("density", tmp_path, "-o", tmp_path / "v", "--cells", 2, "--box", 5, 5, 5, 6, 6, 6)
    assert far == (0, "warning: no tracer lies within the box\n")
    code, errors = view("density", tmp_path, "-o", tmp_path / "smoke.vdb")
    assert code == 2
    assert "must be a folder" in errors
