"""A soft body's mesh is made once, and stays with its run."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from clusters import StandIns, site
from programs import ended, lissom, results, started, trajectory, wait_for, write

CONFIG = """
kind: fem
time: {dt: auto, steps: 2}
body: {file: wedge.csv, element_size: 0.5}
material: {youngs_modulus: 1.0e5, poisson_ratio: 0.3, density: 1000}
"""
SWEEP = "sweep={grid: {body.element_size: [0.5, 0.25], material.density: [1, 2, 3]}}"
NO_MESHER = {"PATH": "/nonexistent"}


@pytest.fixture(autouse=True)
def config(work_in_an_empty_folder):
    write("wedge.csv", "x,y\n0,0\n2,0\n0,1\n")
    write("a.yaml", CONFIG)


@pytest.fixture
def gmsh_calls(monkeypatch):
    """Counts the runs of Gmsh."""
    gmsh = shutil.which("gmsh") or pytest.skip("Gmsh is not installed")
    calls = write("calls", "").resolve()
    script = write("meshers/gmsh", f'#!/bin/sh\necho >>"{calls}"\nexec "{gmsh}" "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent.resolve()}:{os.environ['PATH']}")
    return lambda: len(calls.read_text())


def kept(folder="out"):
    return sorted(Path(folder, "inputs").glob("generated-*.msh"))


def test_a_sweep_on_several_ranks_meshes_each_size_once(gmsh_calls):
    lissom("run", "a.yaml", SWEEP, "-o", "out", ranks=2)
    assert gmsh_calls() == len(kept()) == 2
    rows = results("out")
    assert [float(row["volume"]) for row in rows] == pytest.approx([1] * 6, abs=1e-12)
    assert len({(row["body.element_size"], row["elements"]) for row in rows}) == 2

    lissom("run", "a.yaml", "-o", "out", "--overwrite")
    assert (gmsh_calls(), len(kept())) == (2, 1)


def test_a_restart_does_not_mesh_again(gmsh_calls):
    arguments = ["run", "a.yaml", "time.steps=1e9", "output.every=1e9", "-o", "out"]
    with started(*arguments) as process:
        wait_for(kept, process)
        process.send_signal(signal.SIGTERM)
        ended(process, 75)
    lissom(*arguments, "--max-walltime", "0:01", expect=75)
    assert gmsh_calls() == 1


def test_submit_meshes_for_the_job(gmsh_calls, tmp_path, monkeypatch):
    site()
    StandIns(tmp_path / "bin", monkeypatch).submit("a.yaml", "-o", "out")
    assert len(kept()) == 1
    lissom("run", "out/config.yaml", "-o", "out")
    assert gmsh_calls() == 1


def test_a_missing_mesher_is_named_and_nothing_is_written():
    stderr = lissom("check", "a.yaml", expect=2, env=NO_MESHER).stderr
    assert "wedge.csv: the outline needs Gmsh" in stderr
    assert "apt install gmsh" in stderr
    assert not Path("runs").exists()


def test_both_halves_of_a_tetgen_mesh_are_inputs():
    for folder, tag in [("one", 1), ("two", 2)]:
        write(f"{folder}/m.node", "4 3 0 0\n0 0 0 0\n1 1 0 0\n2 0 2 0\n3 0 0 3\n")
        write(f"{folder}/m.ele", f"1 4 1\n0 0 1 2 3 {tag}\n")
    lissom("run", "a.yaml", "body.file=one/m.node", "body.element_size=null", "-o", "out")
    other = ["run", "a.yaml", "body.file=two/m.node", "body.element_size=null", "-o", "out"]
    assert "different experiment" in lissom(*other, expect=2).stderr
    shutil.rmtree("one")
    lissom("run", "out/config.yaml", "-o", "again")
    with trajectory("again") as file:
        assert list(file["constants/elements/tag"]) == [1]

    write("three/m.node", Path("two/m.node").read_text())
    write("three/m.ele", "1 4 0\n0 0 1 2 3\n")
    lissom("run", "a.yaml", "sweep={grid: {body.file: [two/m.node, three/m.node]}}", "-o", "both")
    copies = sorted(path.name for path in Path("both/inputs").glob("m*"))
    assert copies == ["m-2.ele", "m-2.node", "m.ele", "m.node"]
