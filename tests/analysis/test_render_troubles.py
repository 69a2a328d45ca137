"""Pictures of what has failed, was not written, or is seen from an odd side must not mislead."""

import io

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

from analysis.viewing import drawn_points, is_coloured, pixels, view, write_arrays, write_beam
from analysis.written_fluids import fluid, without, write_fluids
from analysis.written_runs import put
from lissom import contact_sheet, open_run
from lissom._frames import draw_frames
from lissom._render.colors import TENSIONS
from lissom._render.page import heading
from lissom._render.scene import Scene, Style

pytestmark = pytest.mark.filterwarnings("error")
BEAM = np.array([[[x, 0, 0.5] for x in (0, 0.5, 1)]] * 3)


def failed_beam(folder, points=BEAM, last=(2, 6), message="diverged"):
    write_beam(folder, points, 0.03, tension=([[2.0, 6.0], [2.0, 6.0], last], "N"))
    with h5py.File(folder / "trajectory.vtkhdf", "r+") as file:
        file.attrs.update(status="failed", message=message)
    return open_run(folder)[0]


def test_values_that_blew_up_exceed_the_colour_bar_of_the_sound_frames(tmp_path):
    scene = Scene(failed_beam(tmp_path, last=[1e20, 1e30]), [0, 1, 2], Style())
    [tension] = scene.quantities
    assert (tension.low, tension.high, tension.extend) == (2, 6, "max")


def test_a_value_that_is_not_a_number_has_its_own_colour(tmp_path):
    scene = Scene(failed_beam(tmp_path, last=[np.nan, 2]), [0, 1, 2], Style())
    assert_allclose(scene.shapes(2)[0].colors[:, 0], [[1, 0, 1], TENSIONS(0.0)[:3]])
    assert_allclose(scene.legend["not a number"], [1, 0, 1])


def test_a_frame_that_lacks_what_has_diverged_says_so(tmp_path):
    points = BEAM.copy()
    points[2, 2] = np.nan
    scene = Scene(failed_beam(tmp_path, points), [0, 1, 2], Style())
    assert [scene.caption(1), scene.caption(2)] == ["t = 0.5 s", "t = 1 s, diverged"]


def test_a_long_cause_of_failure_stays_on_the_page(tmp_path):
    message = "the static solver did not converge: it has taken its 100 iterations; add increments"
    case = failed_beam(tmp_path, message=message)
    assert heading(case, "", 30).replace("\n", " ") == f"failed: {message}"
    sheet = pixels(io.BytesIO(contact_sheet(case, [0], width=400)))
    assert (sheet[:40, -4:] == 255).all()


def test_captions_do_not_run_into_each_other(tmp_path):
    points = [[[1.111 * t, 0, z] for z in (0, 0.5, 1)] for t in range(6)]
    options = ["--follow", "--title", "", "--width", 400, "-o", tmp_path / "p.png"]
    assert view("render", write_beam(tmp_path, points), *options) == (0, "")
    assert (pixels(tmp_path / "p.png")[:20, -3:] == 255).all()


def test_a_crash_is_in_the_heading(tmp_path):
    with h5py.File(write_beam(tmp_path, BEAM) / "trajectory.vtkhdf", "r+") as file:
        file.create_group("metrics").attrs.update(crashed=1, survival_time=0.95)
    assert heading(open_run(tmp_path)[0], "beam", 30) == "beam\ncrashed after 0.95 s"


def test_a_floor_hides_nothing_from_below_and_is_a_line_from_the_side(tmp_path):
    with h5py.File(write_beam(tmp_path, BEAM, 0.03) / "trajectory.vtkhdf", "r+") as file:
        put(file, "constants/floor/height", [0.45], "m")
    below, side = draw_frames(open_run(tmp_path)[0], "", [0], ["yx", "xz"], None).axes
    assert np.ptp(drawn_points(below)[:, 1]) == pytest.approx(1.06, abs=0.01)
    floor = drawn_points(side, lambda image: ~is_coloured(image))
    floor = floor[floor[:, 1] < 0.465]
    assert np.ptp(floor[:, 0]) > 1
    assert_allclose(floor[:, 1], 0.45, atol=0.005)


def test_a_drones_path_alone_is_framed(tmp_path):
    triangle = np.array([[0, 0], [0.1, 0], [0, 0.1]])
    arrays = {
        "fields/nodes/position": ([triangle, np.add(triangle, (3, 0))], "m"),
        "constants/elements/connectivity": ([[0, 1, 2]], "1"),
        "constants/rotors/at": ([[0.05, 0.05]], "m"),
        "series/action": ([[1.0], [1.0]], "N"),
        "series/position": ([[0.0, 0], [3, 0]], "m"),
    }
    case = open_run(write_arrays(tmp_path, 2, arrays))[0]
    assert Scene(case, [1], Style(["path"])).setting.size == 3


def test_a_fluid_without_positions_shows_its_series_and_no_empty_tank(tmp_path):
    run = write_fluids(tmp_path, [without(fluid(), "fields/particles/position")])
    code, errors = view("render", run, "-o", tmp_path / "p.png", "--width", 600, "--dark")
    assert (code, errors[:32]) == (0, "warning: case 0 shows as curves,")
    assert is_coloured(pixels(tmp_path / "p.png")).sum() > 50
