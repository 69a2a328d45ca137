"""VTK's own reader gives back every frame exactly."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from programs import EXAMPLES, lissom, toys, trajectory, write

OLD_VTK = os.environ.get("LISSOM_OLD_VTK_PYTHON")
needs_old_vtk = pytest.mark.skipif(not OLD_VTK, reason="there is no Python with VTK 9.3")


@pytest.fixture(
    params=[
        pytest.param(sys.executable, id="newest"),
        pytest.param(OLD_VTK, id="9.3", marks=[pytest.mark.full, needs_old_vtk]),
    ]
)
def frames_read(request):
    def read(path):
        script = Path(__file__).with_name("read_with_vtk.py")
        result = subprocess.run(
            [request.param, script, path], capture_output=True, text=True, check=False
        )
        assert (result.returncode, result.stderr) == (0, "")
        return int(result.stdout)

    return read


@pytest.mark.parametrize(
    "overrides",
    [[], ["precision=single", "output.compression=gzip", "probes.points=[[0,0,0],[1,2,3]]"]],
)
def test_rings(frames_read, overrides):
    lissom("run", EXAMPLES / "leapfrog.yaml", "time.steps=45", *overrides, "-o", "out")
    Path("out").rename("moved")
    assert frames_read("moved/trajectory.vtkhdf") == 6
    with trajectory("moved") as file:
        assert file["VTKHDF/NumberOfCells"].shape == (1,)
        assert file["VTKHDF/Points"].is_virtual
        assert file["fields/segments/end"].compression == ("gzip" if overrides else None)


def test_a_single_frame(frames_read):
    lissom("run", EXAMPLES / "velocity_probe.yaml", "-o", "out")
    assert frames_read("out/trajectory.vtkhdf") == 1


@pytest.mark.parametrize("fields", ["null", "[rods/from, rods/to, rods/age]"])
def test_changing_counts_and_an_empty_frame(frames_read, fields):
    text = "kind: single\ntime: {dt: 0.1, steps: 6}\nrods: [2, 4, 4, 8, 0, 6, 0]"
    toys("run", write("toy.yaml", text), f"output.fields={fields}", "-o", "out")
    with trajectory("out") as file:
        assert list(file["fields/rods/offsets"]) == [0, 2, 6, 10, 18, 18, 24, 24]
        assert list(file["fields/rods/age"][2:7]) == [100, 101, 102, 103, 200]
    assert frames_read("out/trajectory.vtkhdf") == 7


@pytest.mark.parametrize(("overrides", "ranks"), [([], 2), (["output.compression=gzip"], 1)])
def test_a_plane_with_a_wall(frames_read, overrides, ranks):
    # More points than the topology is written at a time.
    text = "kind: swarm\nsize: 66000\ntime: {dt: 0.1, steps: 2}"
    toys("run", write("toy.yaml", text), *overrides, "-o", "out", ranks=ranks)
    assert frames_read("out/trajectory.vtkhdf") == 3
    with trajectory("out") as file:
        assert file["VTKHDF/Points"].is_virtual
        assert file["VTKHDF/Zeros"].id.get_storage_size() == 0
        assert file["VTKHDF/Points"][-3:].tolist() == [[-1, -2, 0], [-3, -4, 0], [-5, -6, 0]]
        assert np.isnan(file["VTKHDF/PointData/velocity"][-3:]).all()


def test_a_case_exported_from_a_dataset(frames_read):
    lissom("run", EXAMPLES / "ring_dataset.yaml", "sweep.samples=2", "-o", "out")
    lissom("export", "out", "--format", "vtkhdf", "--case", 3, "-o", "three.vtkhdf")
    assert frames_read("three.vtkhdf") == 6


@pytest.mark.parametrize(
    ("config", "overrides"),
    [
        ("jelly_drop", ["output.fields=[nodes/position, elements/stress, elements/von_mises]"]),
        ("jelly_drop", ["output.fields=[nodes/position]", "output.compression=gzip"]),
        ("shaken_strips", ["--case", 0, "springs=[{from: [0, 0], to: [0, 0.4], stiffness: 1}]"]),
    ],
)
def test_tetrahedra_and_triangles_are_stored_once(frames_read, config, overrides):
    time = ["time.duration=0.04", "output.interval=0.02"]
    lissom("run", EXAMPLES / f"{config}.yaml", *time, *overrides, "-o", "out")
    assert frames_read("out/trajectory.vtkhdf") == 3
    with trajectory("out") as file:
        assert file["VTKHDF/Types"].shape == tuple(file["VTKHDF/NumberOfCells"])
        assert file["VTKHDF/Points"].is_virtual
