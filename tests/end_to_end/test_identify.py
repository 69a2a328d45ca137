"""Fits to masks and tracks that NumPy makes of a rod four times as fine."""

import json
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from programs import (
    EXAMPLES,
    ROOT,
    assert_same_data,
    ended,
    environment,
    lissom,
    started,
    wait_for,
    write,
)
from rods import ROD, run

from lissom import open_run
from lissom._observe import Camera, write_masks, write_tracks

CORD = EXAMPLES / "filmed_cord.yaml"
BEND = "rods.0.section.bending_stiffness"
STRETCH = "rods.0.section.stretch_stiffness"
TWIST = "rods.0.section.twist_stiffness"
DENSITY = "rods.0.material.density"
DAMPING = "rods.0.material.damping"
TRUTH = {BEND: 0.002, STRETCH: 150}
CAMERA = Camera(160, 120, 40, [0.3, -0.55, 0.1], [0.15, 0, -0.02], [0, 0, 1])
COARSE = ["rods.0.elements=20", "time.dt=2e-4"]
SMALL = ["rods.0.elements=6", "time.dt=2e-4"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.full)


def fitting(*keys):
    return "identify.parameters=" + json.dumps([{"key": key} for key in keys])


def guesses(values):
    return [fitting(*values), *(f"{key}={value!r}" for key, value in values.items())]


@pytest.fixture(scope="module")
def cord(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cord") / "run"
    lissom("run", CORD, "-o", folder, "--threads", 1)
    with open_run(folder) as finished:
        yield finished


def observed(cord, form, seed=0, camera=CAMERA):
    folder = Path(f"{form}{seed}")
    if form == "masks":
        write_masks(cord, folder, camera, shake=0.5, speckle=0.002, seed=seed)
    else:
        write_tracks(cord, folder, markers=8, noise=0.001, missing=0.2, seed=seed)
    return folder / "identify.yaml"


def assert_recovered(found):
    # A mask shows of the stretch only where the tip is, which noise blurs.
    warnings = [line for line in found["stderr"].splitlines() if "warning" in line]
    assert all("iou" in found and f"determine {STRETCH}" in line for line in warnings)
    assert found["converged"] == 1
    assert found[f"fit.{BEND}"] == pytest.approx(TRUTH[BEND], rel=0.1)
    for key, truth in TRUTH.items():
        assert abs(np.log(found[f"fit.{key}"] / truth)) < found[f"uncertainty.{key}"] < 1


@pytest.mark.parametrize(
    ("form", "factor"),
    [("tracks", 100), slow("tracks", 0.01), slow("masks", 100), ("masks", 0.01)],
)
def test_bending_stiffness_is_recovered_from_a_hundred_times_off(cord, form, factor):
    start = guesses({BEND: factor * TRUTH[BEND], STRETCH: 75})
    found = run(*COARSE, *start, config=observed(cord, form))
    assert_recovered(found)
    assert found[f"history/{BEND}"][0] == factor * TRUTH[BEND]
    assert found["loss"] == found["history/loss"][found["history/accepted"] == 1][-1]
    # The frames are the fitted motion.
    assert (found["edges/bending_stiffness"] == found[f"fit.{BEND}"]).all()
    assert found["time"] == pytest.approx(cord[0].time)
    fine = cord[0].fields["vertices/position"][:, ::4]
    assert np.abs(found["vertices/position"] - fine)[:5].max() < 0.004


@pytest.mark.full
@pytest.mark.parametrize(
    ("form", "seed", "bend", "stretch"),
    [("masks", 1, 0.01, 0.01), ("tracks", 1, 100, 0.01), ("tracks", 2, 0.01, 100)],
)
def test_both_stiffnesses_are_recovered_with_other_noise(cord, form, seed, bend, stretch):
    start = guesses({BEND: bend * TRUTH[BEND], STRETCH: stretch * TRUTH[STRETCH]})
    assert_recovered(run(*COARSE, *start, config=observed(cord, form, seed)))


# A camera whose pose is a quarter turn about x, so it looks along y from (0.15, -0.6, 0).
OPENCV = {"width": 160, "height": 120, "fx": 150, "fy": 170, "cx": 70, "cy": 55}
OPENCV |= {"rvec": [np.pi / 2, 0, 0], "tvec": [-0.15, 0, 0.6], "distortion": [-0.2, 0.1, 0, 0]}


def pixel_tracks(cord):
    rows = ["t,at,u,v"]
    for time, points in zip(cord[0].time, cord[0].fields["vertices/position"], strict=True):
        for vertex in 27, 53, 80:
            x, y, z = points[vertex]
            flat = np.array([x - 0.15, -z]) / (y + 0.6)
            u, v = [70, 55] + flat * [150, 170] * np.polyval([0.1, -0.2, 1], flat @ flat)
            rows.append(f"{time:.6g},{vertex / 80},{u},{v}")
    write("pixels.csv", "\n".join(rows))
    tracks = [{"file": "pixels.csv", "camera": OPENCV}]
    return write("pixels.yaml", json.dumps({"extends": str(CORD), "identify": {"tracks": tracks}}))


@pytest.mark.full
def test_points_that_were_tracked_in_pixels_are_fitted(cord):
    found = run(*COARSE, *guesses({BEND: 0.01, STRETCH: 75}), config=pixel_tracks(cord))
    assert found["rms_distance"] < 0.1
    assert [found[f"fit.{key}"] for key in TRUTH] == pytest.approx([*TRUTH.values()], rel=0.02)


@pytest.mark.parametrize("form", ["masks", slow("tracks"), slow("pixels")])
def test_the_gradient_is_that_of_the_loss(cord, form):
    config = pixel_tracks(cord) if form == "pixels" else observed(cord, form)
    start = {BEND: 0.003, STRETCH: 100, DAMPING: 7}
    # With this interval no sighting falls on a step.
    once = [*SMALL, "output.interval=0.0701", "identify.iterations=1"]
    found = run(*once, *guesses(start), config=config)
    assert "rough" not in found["stderr"]
    assert "has not converged in 1 iteration; raise identify.iterations" in found["stderr"]
    assert found["dt"] == pytest.approx(0.0701 / 351)
    for key, value in start.items():
        higher, lower = (
            run(*once, *guesses(start | {key: value * float(np.exp(step))}), config=config)["loss"]
            for step in (1e-6, -1e-6)
        )
        # The slopes over 2% that stand in for a rough gradient would miss this.
        assert found[f"history/slope.{key}"][0] == pytest.approx((higher - lower) / 2e-6, rel=1e-6)


def test_times_between_steps_and_missing_coordinates():
    # It glides without deforming, so the place of any point of it is known.
    rows = ["t,at,x,y,z", "0.0123,0.37,0.3946,,nan", "0.05,1,NA,0.15,0.004", "0.07,0,,,"]
    tracks = f"identify.tracks=[{{file: {write('a.csv', chr(10).join(rows))}}}]"
    found = run("rods.0.initial.velocity=[2,3,0]", tracks, fitting(DENSITY))
    assert found["fit/time"] == pytest.approx([0.0123, 0.05])
    assert found["fit/miss"] == pytest.approx([0, 0.004], abs=1e-12)
    assert found["loss"] == pytest.approx(0.004**2 / 2)


def test_parameters_that_the_data_leave_open_are_named(cord):
    config = observed(cord, "tracks")
    found = run(*SMALL, fitting(BEND, TWIST), config=config)
    assert f"do not determine {TWIST}" in found["stderr"]
    assert f"do not determine {BEND}" not in found["stderr"]
    # Under gravity alone, only the ratio of stiffness to mass shows.
    limp = ["rods.0.loads=[]", *SMALL, *early(config)]
    assert "do not determine" not in run(*limp, fitting(BEND), config=config)["stderr"]
    found = run(*limp, fitting(BEND, DENSITY), config=config)
    assert all(f"do not determine {key}" in found["stderr"] for key in (BEND, DENSITY))


def early(config):
    """Drops the samples from the pull on."""
    table = config.parent / "rod_0.csv"
    rows = table.read_text().splitlines()
    table.write_text("\n".join(row for row in rows if not row.startswith("1")))
    return ["time.duration=0.8"]


def test_a_bound_holds_and_is_named(cord):
    bounded = f"identify.parameters=[{{key: {BEND}, max: 0.001}}, {{key: {STRETCH}}}]"
    found = run(*SMALL, bounded, f"{BEND}=0.0001", f"{STRETCH}=50", config=observed(cord, "tracks"))
    assert found[f"history/{BEND}"].max() == pytest.approx(0.001)
    assert found[f"fit.{STRETCH}"] == pytest.approx(150, rel=0.2)
    assert "ends at its bound, 0.001; move identify.parameters.0.max" in found["stderr"]


def test_a_wrong_camera_is_noticed(cord):
    wrong = "identify.views.0.camera.look_at=[0.15,0,0.05]"
    found = run(
        *SMALL, wrong, fitting(BEND), "identify.iterations=3", config=observed(cord, "masks")
    )
    assert "overlap the masks by only" in found["stderr"]


def test_sliding_friction_is_fitted_and_values_that_cannot_run_are_passed_over():
    # From 1 m/s, a contact with 0.2 leaves it 0.1 - 0.2 g 0.1^2 / 2 further.
    write("a.csv", f"t,at,x,y,z\n0.1,0,{0.1 - 0.001 * 9.81},,\n")
    key = "rods.0.material.kinetic_friction"
    scene = ["gravity=[0,0,-9.81]", "floor={height: -0.01, friction: 1}", "time.dt=1e-4"]
    scene += ["rods.0.initial.velocity=[1,0,0]", "identify.tracks=[{file: a.csv}]"]
    found = run(*scene, "rods.0.material.friction=0.1", *guesses({key: 0.001}))
    assert found[f"fit.{key}"] == pytest.approx(0.2**2, rel=0.01)
    assert "could not be run; the last: " in found["stderr"]
    assert "expected at most friction" in found["stderr"]


def test_a_chaotic_motion_is_noticed():
    write("a.csv", "t,at,x,y,z\n8,1,0,0,0\n")
    scene = ["gravity=[0,0,-9.81]", "rods.0.root=pinned", "time={dt: 2e-4, duration: 8}"]
    scene += ["rods.0.elements=4", "identify={iterations: 1, tracks: [{file: a.csv}]}"]
    assert "the loss is rough" in run(*scene, *guesses({BEND: 1e-4}))["stderr"]


def checkpoints():
    return {path.name for path in Path("out").rglob("*.checkpoint")}


@pytest.mark.full
@pytest.mark.parametrize("more", [[], ["identify.iterations=2", "time.duration=100"]])
def test_a_fit_and_its_motion_go_on_from_a_signal(cord, more):
    start = guesses({BEND: 0.2, STRETCH: 1500})
    arguments = ["run", observed(cord, "masks"), *SMALL, *start, *more, "--threads", 1]
    lissom(*arguments, "-o", "alone")
    arguments += ["checkpoint.every_seconds=0.001", "-o", "out"]
    for _ in range(3):
        before = checkpoints()
        with started(*arguments) as process:
            wait_for(lambda before=before: checkpoints() - before, process)
            process.send_signal(signal.SIGUSR1)
            ended(process, 75)
    assert "resuming" in lissom(*arguments, "checkpoint.every_seconds=300").stderr
    assert_same_data("out", "alone")


def png(path, samples, color=0, depth=8, chunks=(), interlaced=False, size=None):
    """Writes [height, width, channels] of whole numbers as the standard lays them out."""
    passes = [(0, 0, 1, 1)]
    if interlaced:
        passes = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4)]
        passes += [(2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]
    data = b""
    for top, left, down, right in passes:
        for row in samples[top::down, left::right].astype(int):
            bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            data += b"\0" + np.packbits(bits).tobytes()
    header = struct.pack(
        ">IIBBBBB", *(size or samples.shape[1::-1]), depth, color, 0, 0, interlaced
    )
    content = b"\x89PNG\r\n\x1a\n"
    for kind, body in [(b"IHDR", header), *chunks, (b"IDAT", zlib.compress(data)), (b"IEND", b"")]:
        content += struct.pack(">I", len(body)) + kind + body
        content += struct.pack(">I", zlib.crc32(kind + body))
    Path(path).write_bytes(content)


# The plain rod of the tests, 1 m by 20 mm, covers 200 by 4 pixels of it.
VIEW = {
    "camera": {"width": 221, "height": 30, "fx": 2000, "fy": 2000, "cx": 9.5, "cy": 11.5}
    | {"rvec": [0, 0, 0], "tvec": [0, 0, 10]},
    "masks": [{"time": 0.02, "file": "a.png"}],
}
BAR = np.zeros((30, 221, 1), dtype=int)
BAR[10:14, 10:210] = 1
ONCE = [f"identify.views=[{json.dumps(VIEW)}]", fitting(DENSITY), "identify.iterations=1"]


def test_every_form_of_png_gives_the_same_mask():
    png("a.png", 255 * BAR)
    plain = run(*ONCE)
    # Across each of its two sides the rim's ramp puts 5/32 of a pixel on the wrong side.
    rim = 5 / 32
    assert plain["iou"] == pytest.approx((4 - 2 * rim) / (4 - 2 * rim + 4 * rim**2), abs=0.003)
    noise = np.random.default_rng(0).integers(0, 256, (30, 221, 3))
    palette = (b"PLTE", bytes([0, 0, 0, 128, 0, 0]))
    for samples, options in [
        (BAR, {}),
        (BAR, {"depth": 1, "interlaced": True}),
        (3 * BAR, {"depth": 2}),
        (BAR, {"depth": 16, "chunks": [(b"gAMA", struct.pack(">I", 100000))]}),
        (BAR * [0, 300, 20], {"color": 2, "depth": 16, "interlaced": True}),
        (BAR, {"color": 3, "depth": 4, "chunks": [palette]}),
        (1 - BAR, {"color": 3, "chunks": [palette, (b"tRNS", bytes([255, 0]))]}),
        (BAR * [0, 255], {"color": 4}),
        (np.dstack([noise, 255 * BAR]), {"color": 6}),
        (BAR * [255, 255, 255, 0] + [0, 0, 0, 255], {"color": 6}),
        (np.where(BAR, [253, 231, 36, 255], [68, 1, 84, 255]), {"color": 6}),
    ]:
        png("a.png", samples, **options)
        assert run(*ONCE)["loss"] == plain["loss"], options
    png("a.png", 255 - 255 * BAR)
    assert run(*ONCE, "identify.views.0.invert=true")["loss"] == plain["loss"]


def test_a_large_mask_is_averaged_down_in_its_place():
    png("a.png", 255 * BAR)
    plain = run(*ONCE)
    png("a.png", np.pad(BAR.repeat(3, 0).repeat(3, 1), ((0, 104), (0, 1), (0, 0))), depth=1)
    camera = {"width": 664, "height": 194, "fx": 6001, "fy": 6001, "cx": 29.5, "cy": 35.5}
    large = run(*ONCE, *(f"identify.views.0.camera.{key}={value}" for key, value in camera.items()))
    assert large["iou"] == pytest.approx(plain["iou"], abs=0.001)


def refusal(*overrides):
    return lissom("check", write("rod.yaml", ROD), *overrides, expect=2).stderr


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        (BAR[1:], {}, "a.png, has 221 x 29 pixels; expected 221 x 30, the size of its camera"),
        (0 * BAR, {}, "a.png, is blank"),
        (0 * BAR + 255, {}, "a.png, is blank"),
        (1 - BAR, {}, "takes 88% of its pixels for rod; expected less than half, so try"),
        (BAR, {"size": (221, 31)}, "a.png: the PNG is damaged"),
        (BAR, {"size": (90000, 90000)}, "a.png: the picture has 90000 x 90000 pixels"),
    ],
)
def test_bad_masks_are_refused(samples, options, message):
    png("a.png", samples, **options)
    assert message in refusal(*ONCE)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("identify.views.0.masks.0.time=0.11", "time is 0.11; expected at most time.duration"),
        ("identify.views.0.masks.0.time=0", "something seen after time 0"),
        ("identify.views.0.masks=[]", "at least one mask"),
        ("identify.views.0.camera.tvec=[0,0,-10]", "sees no rod at the start and no hold"),
        ("identify.views.0.camera.tvec=[0,1,10]", "is at pixel [10, 212] of 221 x 30"),
        ("identify.views.0.camera.fy=null", "either all of fx, fy, cx and cy, or field_of_view"),
        ("identify.views.0.camera.position=[0,0,1]", "either rvec and tvec, or position"),
        ("identify.views.0.camera.distortion=[1]", "expected k1, k2, p1, p2"),
        (fitting("rods.0.material.young"), "such as rods.0.material."),
        (fitting(DAMPING), "expected a first guess above 0"),
        (fitting("rods.0.material.poisson_ratio"), "give and fit shear_modulus"),
        (fitting(DENSITY, DENSITY), "twice"),
        (fitting(), "from 1 to 32"),
        ("identify.parameters.0.min=2000", "at most the first guess, 1000"),
        ("time.steps=10", "needs time.duration and output.interval"),
        ("solver.method=implicit", "needs mode dynamic and the explicit method"),
        ("gradient.targets=[{point: [0,0,0]}]", "either identify or gradient"),
    ],
)
def test_bad_keys_are_refused(override, message):
    png("a.png", BAR)
    assert message in refusal(*ONCE, override)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0.2,1,0,0,0", "a.csv:2: t is 0.2; expected from 0 to 0.1 s, which is time.duration"),
        ("-0.01,1,0,0,0", "a.csv:2: t is -0.01"),
        ("0.1,3,0,0,0", "a.csv:2: at is 3; expected from 0 to 1"),
        ("0.1,,0,0,0", "a.csv:2: column at is empty"),
        ("0.1,1,inf,0,0", "a.csv:2: column x"),
        ("0.1,1,,,", "has no sample that is not missing"),
    ],
)
def test_bad_tracks_are_refused(row, message):
    write("a.csv", f"t,at,x,y,z\n{row}\n")
    assert message in refusal("identify.tracks=[{file: a.csv}]", fitting(DENSITY))


def test_a_first_guess_that_cannot_run_fails_the_case():
    write("a.csv", "t,at,u,v\n0.1,1,0,0\n")
    tracks = f"identify.tracks=[{json.dumps({'file': 'a.csv', 'camera': VIEW['camera']})}]"
    found = run(tracks, fitting(DENSITY), "rods.0.initial.velocity=[0,0,-200]", expect=3)
    assert "the first guess cannot be run: at 0.1 s a tracked point is behind" in found["message"]


@pytest.mark.full
def test_a_rope_that_is_lifted_from_a_table():
    def python(*arguments):
        command = [sys.executable, "-m", "lissom", *map(str, arguments)]
        subprocess.run(command, env=environment({"PYTHONPATH": ROOT / "analysis"}), check=True)

    lissom("run", EXAMPLES / "lifted_rope.yaml", "-o", "lifted", "--threads", 1)
    view = ["--position", 0.3, -0.75, 0.25, "--look-at", 0.3, 0, 0.05, "--size", 320, 240]
    python("masks", "lifted", "-o", "masks", *view, "--shake", 0.5, "--speckle", 0.002)
    python("tracks", "lifted", "-o", "tracks", "--noise", 0.001, "--missing", 0.2)
    for form in "masks", "tracks":
        coarse = ["rods.0.elements=30", "time.dt=4e-4", *guesses({BEND: 1.5e-5})]
        found = run(*coarse, config=f"{form}/identify.yaml")
        assert found[f"fit.{BEND}"] == pytest.approx(0.0015, rel=0.1)


@pytest.mark.full
def test_the_example():
    found = run(config=EXAMPLES / "identify_cord.yaml")
    assert_recovered(found)
    assert found[f"fit.{STRETCH}"] == pytest.approx(TRUTH[STRETCH], rel=0.1)
