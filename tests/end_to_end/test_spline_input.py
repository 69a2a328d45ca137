"""What kind spline refuses, and with which words."""

import signal
from pathlib import Path

import pytest
from programs import (
    assert_same_data,
    counters,
    ended,
    lissom,
    started,
    wait_for,
    write,
)
from rods import STATIC
from splines import HANGING, PLAIN

TRACKER = "tracker={stiffness: 1, samples: [[0, 1, 0, 0]]}"
LINE = "[[0,0,0, 0,0,0], [1,1,0, 1,1,0], [2,2,0.001, 2,2,0]]"
MILLIMETRES = "[[0,0,0, 0,0,0], [80,0,0, 0.08,0,0], [0,80,0, 0,0.08,0]]"
FILES = {
    "back.csv": "t,x,y,z\n0,1,0,0\n0.05,1,0,0\n0.04,1,0,0\n",
    "unnamed.csv": "0,1,0,0,0,0,0,1\n",
    "long.csv": "t,x,y,z,qx,qy,qz,qw\n0,1,0,0,0,0,0,2\n",
    "half.csv": "t,x,y,z,clip\n0,1,0,0,0.5\n",
    "fork.obj": "v 0 0 0\nv 1 0 0\nv 2 1 0\nv 2 -1 0\nl 1 2\nl 2 3\nl 2 4\n",
}
REFUSALS = [
    ([TRACKER, "tracker.file=back.csv"], "back.csv:4: the tracker's time runs backwards"),
    ([TRACKER, "tracker.samples=[[1,0,0,0],[1,0,0,0]]"], "samples.1: the tracker's time stands"),
    ([TRACKER, "tracker.file=unnamed.csv"], "a header that names them"),
    ([TRACKER, "tracker.file=long.csv"], "long.csv:2: the quaternion has the length 2"),
    ([TRACKER, "tracker.file=half.csv"], "half.csv:2: clip is 0.5; expected 0 or 1"),
    ([TRACKER, "tracker.turning_stiffness=1"], "the samples have no attitudes"),
    ([TRACKER, "tracker.rod=1"], "a rod from 0 to 0"),
    ([TRACKER, "tracker.live=false"], "tracker has no samples"),
    ([TRACKER, *STATIC], "tracker needs mode dynamic"),
    ([TRACKER, "tracker.live=true", "sweep.grid.seed=[0,1]"], "feeds one case, not a sweep"),
    ([TRACKER, f"tracker.calibration.pairs={LINE}"], "[0, 0, 0] to [2, 2, 0], are collinear"),
    (
        [TRACKER, f"tracker.calibration={{pairs: {MILLIMETRES}, max_residual: 0.001}}"],
        "1e+03 times as far apart, so set tracker.scale",
    ),
    (["rods.0.curve={circle: {center: [0, 0, 0], radius: 1}}"], "rods.0 is closed at [1, 0, 0]"),
    (["rods.0.curve={file: fork.obj}"], "fork.obj:"),
    (["rods.0.curve={points: [[0,0,0], [1,0,0], [1,1,0]]}"], "has a corner at [1, 0, 0]"),
    (
        [
            "rods.0.curve={helix: {center: [0, 0, 0], radius: 1, pitch: 0.1, turns: 3}}",
            "rods.0.control_points=4",
        ],
        "from its curve; raise rods.0.control_points",
    ),
    (["rods.0.root=pinned", "rods.0.holds=[{at: 0.01}]"], "holds.0 is within half a span"),
    (["rods.0.root=pinned", "rods.0.holds=[{at: 0}]"], "both hold rods.0 at 0"),
    (["rods.0.root={direction: [1, 1, 0]}"], "would kink rods.0"),
    ([*STATIC, "gravity=[0, 0, -1]"], "nothing holds rods.0"),
    (["model=beam_elements", "rods.0.control_points=8"], "control_points needs model spline"),
    (["time.dt=auto"], "kind spline computes no limit"),
    (["reference=back.csv"], "back.csv is not an HDF5 file"),
    (["--device", "cuda"], "kind spline has no GPU code"),
]
UNHONOURED = [
    "rods.0.inextensible=true",
    "rods.0.material.friction=0.3",
    "rods.0.material.creep_rate=1",
    "floor={height: 0}",
    "grippers=[{at: 1}]",
    "solver.method=explicit",
]


@pytest.mark.parametrize(
    ("overrides", "message"),
    REFUSALS + [([key], f"kind spline cannot honour {key.split('=')[0]}") for key in UNHONOURED],
)
def test_bad_input_is_refused_before_anything_is_written(overrides, message):
    for name, text in FILES.items():
        write(name, text)
    refused = lissom("run", write("spline.yaml", PLAIN), *overrides, "-o", "out", expect=2)
    assert message in refused.stderr
    assert not Path("out").exists()


def test_a_beam_that_nothing_can_balance_fails():
    load = "rods.0.loads=[{force: [0, 0, 1]}]"
    failed = lissom("run", write("spline.yaml", PLAIN), *STATIC, load, expect=3)
    assert "no equilibrium was found for rods.0" in failed.stderr


def test_a_run_goes_on_from_a_checkpoint_with_the_same_bits():
    swung = "rods.0.root={motion: {swing: {axis: [1, 1, 0], amplitude_deg: 20, period: 2}}}"
    arguments = ["run", HANGING, swung, "time.dt=0.002", "output.interval=0.5"]
    lissom(*arguments, "-o", "alone")
    assert counters("alone")["phases"]["spline.step"]["work"] == 5000 * 12
    with started(*arguments, "checkpoint.every_seconds=0.001", "-o", "out") as process:
        wait_for(lambda: any(Path("out/unfinished/checkpoints").glob("*.checkpoint")), process)
        process.send_signal(signal.SIGUSR1)
        ended(process, 75)
    assert "resuming at step" in lissom(*arguments, "-o", "out").stderr
    assert_same_data("out", "alone")
