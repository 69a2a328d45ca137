"""Exports hold the stored numbers exactly."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import EXAMPLES, bits, dataset, files, lissom, results, toys, trajectory, write
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOPLY import vtkPLYReader

from analysis.written_fluids import fluid, write_fluids

RINGS = ["run", EXAMPLES / "ring_dataset.yaml", "rings=[{segments: 9}, {segments: 7}]"]
RINGS += ["sweep.samples=2", "time.steps=20", "probes.points=[[1,2,3]]", "-o", "out"]


def columns(rows, names, dtype):
    return np.array([[row[name] for name in names] for row in rows], dtype)


def ply_points(path):
    reader = vtkPLYReader()
    reader.SetFileName(path)
    reader.Update()
    return vtk_to_numpy(reader.GetOutput().GetPoints().GetData())


def test_csv_has_a_row_for_each_element_of_each_frame():
    lissom(*RINGS)
    lissom("export", "out", "--format", "csv", "-o", "tables")
    assert sorted(files("tables")) == ["probes.csv", "segments.csv", "series.csv"]
    segments = results("tables", "segments.csv")
    assert list(segments[0])[:6] == ["case", "frame", "step", "time", "element", "start_x"]
    assert list(segments[-1].values())[:5] == ["3", "2", "20", "0.4", "15"]
    with dataset("out") as file:
        for table, path, dtype in [
            ("segments", "fields/segments/end", np.float32),
            ("probes", "fields/probes/velocity", np.float32),
            ("series", "series/impulse", np.float64),
        ]:
            stored = np.concatenate(
                [case[path][()].reshape(-1, 3) for case in file["cases"].values()]
            )
            names = [f"{Path(path).name}_{axis}" for axis in "xyz"]
            np.testing.assert_array_equal(
                columns(results("tables", f"{table}.csv"), names, dtype), stored
            )

    lissom("export", "out", "--format", "csv", "--case", 3, "-o", "one/rings.csv")
    assert sorted(files("one")) == ["rings.csv", "rings.probes.csv", "rings.series.csv"]
    assert results("one", "rings.csv") == segments[-48:]


def test_csv_follows_changing_counts_and_leaves_failed_cases_out():
    text = (
        "kind: single\ntime: {dt: 1, steps: 2}\nrods: [1, 0, 2]\nsweep: {grid: {fail_at: [1, 9]}}"
    )
    toys("run", write("toy.yaml", text), "-o", "out", expect=3)
    toys("export", "out", "--format", "csv", "-o", "tables")
    rows = columns(results("tables", "rods.csv"), ["case", "frame", "element", "age"], float)
    assert rows.tolist() == [[1, 0, 0, 0], [1, 2, 0, 200], [1, 2, 1, 201]]


def test_ply_is_read_by_vtk():
    lissom(*RINGS, "--case", 1)
    lissom("export", "out", "--format", "ply", "-o", "frames")
    assert sorted(files("frames")) == [f"frame-00000{frame}.ply" for frame in range(3)]
    points = ply_points("frames/frame-000002.ply")
    edges = np.frombuffer(Path("frames/frame-000002.ply").read_bytes()[-16 * 8 :], "<i4")
    with trajectory("out") as file:
        np.testing.assert_array_equal(points[edges[::2]], file["fields/segments/start"][2])
        np.testing.assert_array_equal(points[edges[1::2]], file["fields/segments/end"][2])
    assert points[32:].tolist() == [[1, 2, 3]]


def test_csv_of_a_planar_fluid_has_its_walls_once():
    cases = [fluid(seed, paddle=2) for seed in range(2)]
    write_fluids(Path("out"), cases)
    lissom("export", "out", "--format", "csv", "-o", "t/fluid.csv")
    assert sorted(files("t")) == [
        f"fluid{n}.csv" for n in ["", ".moving_walls", ".series", ".walls"]
    ]
    assert list(results("t", "fluid.walls.csv")[0]) == [
        "case",
        "element",
        "position_x",
        "position_y",
    ]
    for table, path in [("fluid", "fields/particles"), ("fluid.walls", "constants/walls")]:
        np.testing.assert_array_equal(
            columns(results("t", f"{table}.csv"), ["position_x", "position_y"], float),
            np.reshape([case[f"{path}/position"] for case in cases], (-1, 2)),
        )


def test_ply_of_a_planar_fluid_lies_in_z_0_with_its_walls_apart():
    case = fluid(paddle=2)
    write_fluids(Path("out"), [case])
    lissom("export", "out", "--format", "ply", "--case", 0, "-o", "frames")
    moving = [case[f"fields/{name}/position"][7] for name in ("particles", "moving_walls")]
    for name, points in [
        ("frame-000007", np.concatenate(moving)),
        ("walls", case["constants/walls/position"]),
    ]:
        expected = np.pad(points, [(0, 0), (0, 1)]).astype(np.float32)
        np.testing.assert_array_equal(ply_points(f"frames/{name}.ply"), expected)


def test_vtkhdf_is_the_whole_case():
    lissom(*RINGS)
    lissom("export", "out", "--format", "vtkhdf", "--case", 2, "-o", "two.vtkhdf")
    with dataset("out") as whole, h5py.File("two.vtkhdf") as one:
        assert bits(whole["cases/000002"]).items() <= bits(one).items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["out", "--format", "vtkhdf", "-o", "x.vtkhdf"], "name it with --case"),
        (["out", "--format", "ply", "--case", "4", "-o", "x"], "has no case 4; its last is 3"),
        (["out", "--format", "csv", "-o", "out/results.csv"], "belongs to the run"),
        (["out", "--format", "obj", "-o", "x"], "--format"),
        (["out", "--format", "csv", "--pad", "-o", "x"], "no use for --pad"),
        (["nowhere", "--format", "csv", "-o", "x"], "does not exist"),
    ],
)
def test_a_bad_export_writes_nothing(arguments, message):
    lissom(*RINGS)
    before = files(".")
    assert message in lissom("export", *arguments, expect=2).stderr
    assert files(".") == before


def test_an_unfinished_run_is_not_exported():
    lissom(*RINGS, "--part", "0/2")
    assert "no finished" in lissom("export", "out", "--format", "csv", "-o", "x", expect=2).stderr
