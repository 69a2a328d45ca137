"""Every kind of run gives a picture of what it has."""

import pytest
from programs import ROOT, lissom

from analysis.viewing import is_coloured, pixels, view
from lissom import open_run
from lissom._render.scene import Scene, Style

STRESS, SPEED, TENSION = "von Mises stress [Pa]", "speed [m/s]", "tension [N]"
# A config with overrides, the sets that are drawn, and the colour bars.
KINDS = [
    ("papers/vortex_segments/sphere time.steps=10", "segments tracers", []),
    ("examples/point_vortices time.steps=20", "vortices", []),
    ("examples/dam_break_3d spacing=0.05 time.duration=0.04", "particles walls", [SPEED]),
    ("examples/jelly_drop body.box.cells=[5,2,2] time.duration=0.2", "elements", [STRESS]),
    (
        "drones/flower controller.type=rigid time.duration=0.05",
        "elements rotors path",
        ["thrust [N]"],
    ),
    ("examples/gather_dough time.duration=0.03", "edges grippers particles bodies", [TENSION]),
    ("tasks/wiring_post optimizer.name=idle", "edges grippers bodies", [TENSION]),
    ("examples/heavy_beam kind=strand rods.0.elements=8", "edges drawn", [TENSION]),
    ("papers/dynamic_splines/beam time.duration=1.5", "edges tracker", [STRESS]),
    ("examples/pbd_rope_dataset sweep.samples=8 time.steps=2", "particles", [SPEED]),
]


@pytest.mark.parametrize(
    ("config", "sets", "bars"), KINDS, ids=[kind[0].split()[0] for kind in KINDS]
)
def test_each_kind_is_drawn(config, sets, bars):
    name, *overrides = config.split()
    lissom("run", ROOT / "configs" / f"{name}.yaml", *overrides, "-o", "out", "--threads", 1)
    scene = Scene(open_run("out")[0], [0], Style())
    assert [layer.sets[0] for layer in scene.layers if layer.sets] == sets.split()
    assert [quantity.label for quantity in scene.quantities] == bars
    assert view("render", "out", "--frames", -1, "--width", 400, "--height", 330) == (0, "")
    assert is_coloured(pixels("out.png")[40:-50]).sum() > 50


@pytest.mark.parametrize("made", ["training", "series"])
def test_what_has_no_positions_is_drawn_as_curves(made):
    examples = ROOT / "configs" / "examples"
    data = ["run", examples / "pbd_rope_dataset.yaml", "sweep.samples=8", "time.steps=10"]
    if made == "series":
        lissom(*data, "output.fields=[]", "-o", "out")
    else:
        lissom(*data, "-o", "ropes")
        learn = ["model=rope", "data=ropes/dataset.h5", "training={updates: 4, record_every: 2}"]
        lissom("run", examples / "learned_blob.yaml", *learn, "-o", "out")
    assert view("render", "out", "--width", 600) == (0, "")
    assert is_coloured(pixels("out.png")).sum() > 200
