"""Fluid scenes that cannot run, or should not."""

from pathlib import Path

import numpy as np
import pytest
from programs import EXAMPLES, counters, lissom, results, trajectory, write

DAM = EXAMPLES / "dam_break.yaml"
DISC = "obstacles=[{shape: {sphere: {center: [0.2, 0.1], radius: 0.05}}}]"


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["blocks.0.max=[0.2,0.7]"], ["blocks.0", "outside the tank", "[0.2, 0.7]"]),
        (["spheres=[{center: [1.15, 0.3], radius: 0.1}]"], ["spheres.0", "outside the tank"]),
        ([DISC], ["blocks.0", "inside obstacles.0", "blocks.0.carve"]),
        (
            [
                "tank.periodic=[x]",
                "obstacles=[{shape: {sphere: {center: [1.2, 0.2], radius: 0.05}}}]",
            ],
            ["blocks.0", "inside obstacles.0"],
        ),
        (
            ["blocks=[{min: [0,0], max: [0.2,0.4]}, {min: [0.198,0.3], max: [0.5,0.5]}]"],
            ["blocks.1 overlaps blocks.0"],
        ),
        (["spheres=[{center: [0.1, 0.2], radius: 0.05}]"], ["spheres.0 overlaps blocks.0"]),
        (["spheres=[{center: [0.1, 0.446], radius: 0.05}]"], ["spheres.0 overlaps blocks.0"]),
        (
            ["obstacles=[{shape: {box: {center: [0.246,0.05], size: [0.1,0.1]}}}]"],
            ["inside obstacles.0"],
        ),
        (["obstacles=[{shape: {sphere: {radius: 5}}}]"], ["blocks.0 is inside obstacles.0"]),
        (["gravity=[0,0,-9.81]"], ["gravity has 3 numbers", "tank.min"]),
        (["blocks.0.velocity=[1,0,0]"], ["blocks.0.velocity has 3 numbers"]),
        (["obstacles=[{shape: {cylinder: {radius: 1, height: 1}}}]"], ["cylinder is for 3D"]),
        (["tank.periodic=[z]"], ["tank.periodic", "2D"]),
        (["tank.periodic=[x]", "tank.motion.velocity=[1,0]"], ["periodic tank cannot move"]),
        (["tank.periodic=[y]", "spacing=0.15"], ["repeats every 0.6 m along y"]),
        (["tank.max=[1,0]"], ["tank.max", "more than min along y"]),
        (["blocks.0.max=[0.005,0.4]"], ["blocks.0 holds no particle"]),
        (["blocks=null"], ["there is no fluid"]),
        (
            ["obstacles=[{shape: {box: {center: [1,0.1], size: [0.002,0.1]}}}]"],
            ["obstacles.0 is thinner"],
        ),
        (["max_iterations=50"], ["max_iterations needs density_tolerance"]),
        (["gravity=null", "time.dt=auto"], ["nothing in the scene moves"]),
        (["spacing=4e-6"], ["5e+09 fluid", "memory"]),
        (["spacing=1e-9"], ["8e+16 fluid", "memory"]),
        (["particles.file=space.csv"], ["particles.file has a column for z", "tank.min"]),
        (["particles.file=stray.csv"], ["line 3 of", "stray.csv", "outside the tank"]),
        (["particles.file=within.csv"], ["line 2 of", "overlaps blocks.0"]),
        (["particles.file=half.csv"], ["half.csv", "no column vy"]),
    ],
)
def test_a_bad_scene_is_refused_by_name(overrides, words):
    write("space.csv", "x,y,z\n0.5,0.5,0\n")
    write("stray.csv", "x,y\n0.5,0.5\n0.5,0.7\n")
    write("within.csv", "0.5 0.5\n0.1 0.1\n")
    write("half.csv", "x,y,vx\n0.5,0.5,1\n")
    stderr = lissom("run", DAM, *overrides, "-o", "out", expect=2).stderr
    assert [word for word in words if word not in stderr] == [], stderr
    assert not Path("out").exists()


def test_blocks_may_touch_and_fluid_may_be_carved():
    blocks = "blocks=[{min: [0,0], max: [0.2,0.4], carve: true}, {min: [0.2,0.2], max: [0.3,0.3]}]"
    lissom("run", DAM, blocks, DISC, "time={steps: 0}", "-o", "out")
    with trajectory("out") as file:
        x = file["fields/particles/position"][0]
    assert np.linalg.norm(x - [0.2, 0.1], axis=1).min() > 0.0549
    assert len(x) == pytest.approx(900 - np.pi * 5.5**2 / 2, abs=4)


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["time.dt=0.01"], "above the limit of 0.00357 s"),
        (["relaxation=1"], "above the stability limit"),
        (["precision=single", "tank.max=[500,0.6]"], "single precision"),
        (["particles.file=other.csv"], "no velocities are read"),
    ],
)
def test_a_poor_setting_is_warned_of(overrides, words):
    write("other.csv", "x,y,u,v\n0.5,0.5,1,1\n")
    assert words in lissom("check", DAM, *overrides).stderr


@pytest.mark.parametrize(
    "name", ["dam_break", "dam_break_3d", "sloshing_tank", "blob_dataset", "fluid_dataset"]
)
def test_the_examples_raise_no_warning(name):
    assert "warning" not in lissom("check", EXAMPLES / f"{name}.yaml").stderr


def loose_particles(rows):
    write("own.csv", rows)
    return write(
        "own.yaml",
        "kind: pbf\ntime: {dt: 0.01, steps: 20}\nspacing: 0.1\nparticles: {file: own.csv}\n",
    )


def test_a_particle_flung_far_costs_no_memory():
    lissom("run", loose_particles("0,0,0,0,0,0\n0.1,0,0,1,0,0\n"), "-o", "near")
    lissom("run", loose_particles("0,0,0,0,0,0\n0.1,0,0,1e12,-1e12,1e12\n"), "-o", "far")
    assert counters("far")["peak_rss_bytes"] < counters("near")["peak_rss_bytes"] + 10e6
    with trajectory("far") as file:
        assert file["fields/particles/position"][-1, 1] == pytest.approx([2e11, -2e11, 2e11])


def test_a_particle_beyond_all_bounds_fails_the_case():
    config = loose_particles("0,0\n5,0\n")
    lissom("run", config, "gravity=[0,-2e16]", "-o", "out", expect=3)
    assert "particle 0 is not finite, or beyond 1e15" in results("out")[0]["message"]


def test_coincident_particles_from_a_file_stay_finite_and_part():
    lissom("run", loose_particles("x,y\n" + "1,1\n" * 12), "-o", "out")
    with trajectory("out") as file:
        assert file["series/closest_pair"][0] < 1e-9
        assert file["series/closest_pair"][-1] > 0.01
