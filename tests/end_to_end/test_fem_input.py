"""What a soft body's config can get wrong."""

import resource
from pathlib import Path

import pytest
import yaml
from programs import BUILD, EXAMPLES, lissom, results, trajectory, write

BEAM = [EXAMPLES / "cantilever.yaml", "body.box.cells=[10,1,1]"]
MOVING = ["mode=dynamic", "time={dt: auto, steps: 3}"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (
            ["fixed=[{min: [2, 0, 0]}]"],
            "fixed.0 selects no node; the body reaches from [0, 0, 0] to [1, 0.1, 0.1]",
        ),
        (["materials=[{tag: 4, density: 1}]"], "its elements have the tags 0"),
        (["fixed=[{center: [0, 0, 0]}]"], "only one of center and radius"),
        (["fixed=[{axes: []}]"], "at least one axis"),
        (["fixed=null"], "nothing holds the body"),
        (["gravity=[0,-1]"], "gravity has 2 numbers"),
        (["material.poisson_ratio=0.5"], "material.poisson_ratio is 0.5"),
        (["loads=[{center: [1, 0, 0], radius: 0, pressure: 1}]"], "no whole face"),
        (["loads=[{min: [1, 0, 0]}]"], "expected loads.0.force or loads.0.pressure"),
        (["driven=[{min: [1, 0, 0]}]"], "expected driven.0.motion or driven.0.displacement"),
        ([*MOVING, "driven=[{displacement: [1, 0, 0]}]"], "is for mode: static"),
        (["driven=[{axes: [x], motion: {spin: 1}}]"], "may not turn"),
        (["springs=[{from: [0, 0, 0], to: [0.01, 0, 0], stiffness: 1}]"], "expected two nodes"),
        (["springs=[{from: [0, 0, 0], to: [0, 0, 2], stiffness: 1}]"], "1.9 m from the nearest"),
        (["floor.height=0.05"], "where the body's lowest node is"),
        (["probes.tip=[1.2,0,0]"], "probes.tip at [1.2, 0, 0] is outside the body"),
        (["probes.tip_x=[1,0,0]"], "would share a metric"),
        (["probes={a/b: [1,0,0]}"], "expected letters, digits"),
        (["mode=dynamic"], "expected time.steps or time.duration"),
        ([*MOVING, "solver.method=implicit"], "the implicit method has no limit"),
        ([*MOVING, "fixed=[{}]"], "no node is free"),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(overrides, message):
    assert message in lissom("check", *BEAM, *overrides, expect=2).stderr


def test_the_resolved_config_of_a_static_case_has_no_time_and_runs():
    resolved = lissom("check", *BEAM).stdout
    assert "time" not in yaml.safe_load(resolved)
    assert lissom("check", write("again.yaml", resolved)).stdout == resolved
    assert "time has no effect in mode static" in lissom("check", *BEAM, "time.steps=5").stderr


def test_too_long_a_step_is_warned_of_and_fails_the_case():
    arguments = ["mode=dynamic", "time={dt: 0.01, steps: 5000}", "output.every=5000", "-o", "out"]
    stderr = lissom("run", *BEAM, *arguments, expect=3).stderr
    assert "above the stability limit" in stderr
    assert "that element" in stderr
    assert results("out")[0]["status"] == "failed"
    with trajectory("out") as file:
        assert list(file["step"]) == [0]


def test_a_divergence_fails_the_case_before_it_overflows():
    lissom("run", *BEAM, "mode=dynamic", "time={dt: 0.001, steps: 5}", "-o", "out", expect=3)
    assert "is inverted, since time.dt is above" in results("out")[0]["message"]


@pytest.mark.skipif("sanitize" in BUILD.name, reason="the sanitizers need more address space")
def test_a_body_too_large_for_memory_is_refused():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (400_000_000,) * 2)

    refused = lissom(
        "check", *BEAM, *MOVING, "body.box.cells=[105,40,40]", expect=2, preexec_fn=limit
    )
    assert "body has 1008000 elements" in refused.stderr


def test_a_solver_that_does_not_converge_fails_its_case_alone():
    sweep = "sweep.grid={solver.max_iterations: [1, 100]}"
    lissom("run", *BEAM, "material.youngs_modulus=1e6", sweep, "-o", "out", expect=3)
    failed, solved = results("out")
    assert (failed["status"], solved["status"]) == ("failed", "ok")
    assert "converge" in failed["message"]


def gmsh(nodes, elements):
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", len(nodes)]
    lines += [f"{i} {node}" for i, node in enumerate(nodes, 1)]
    lines += ["$EndNodes", "$Elements", len(elements)]
    lines += [f"{i} 4 2 {i} 1 {corners}" for i, corners in enumerate(elements, 1)]
    write("body.msh", "\n".join(map(str, [*lines, "$EndElements\n"])))
    return write(
        "body.yaml",
        "kind: fem\ntime: {dt: auto, steps: 2}\nbody: {file: body.msh}\n"
        "material: {youngs_modulus: 1.0e+5, density: 6}\nmaterials: [{tag: 2, density: 12}]",
    )


CORNERS = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"]


def test_a_users_mesh_is_mended_and_its_sliver_named():
    config = gmsh([*CORNERS, "0.3 0.3 -0.001", "9 9 9"], ["1 2 3 4", "1 2 3 5"])
    stderr = lissom("run", config, "-o", "out").stderr
    assert "turned" in stderr
    assert "element 1 at" in stderr
    row = results("out")[0]
    assert (row["nodes"], row["elements"], row["limiting_element"]) == ("5", "2", "1")
    assert float(row["mass"]) == pytest.approx(1.002, rel=1e-12)


@pytest.mark.parametrize("second", ["1 2 3 5", "1 2 3 7"])
def test_a_broken_mesh_is_refused_and_nothing_is_written(second):
    config = gmsh([*CORNERS, "1 1 0"], ["1 2 3 4", second])
    assert "body.msh" in lissom("run", config, "-o", "out", expect=2).stderr
    assert not Path("out").exists()
