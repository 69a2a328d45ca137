import numpy as np
import pytest
from matplotlib.image import imread
from numpy.testing import assert_allclose

from analysis.viewing import drawn_points, view, write_points, write_rings
from analysis.written_runs import create, put, write_campaign, write_frames, write_probes
from lissom import open_run
from lissom._frames import draw_frames
from lissom._plot import draw
from lissom._render.layers.scenery import Bodies

pytestmark = pytest.mark.filterwarnings("error")


def plot(*arguments):
    return view("plot", *arguments)


def is_red(image):
    return image[..., 0] > 1.3 * image[..., 2] + 20


def is_blue(image):
    return is_red(image[..., 2::-1])


def assert_near_each(points, places, reach):
    distances = np.linalg.norm(points[:, None] - places, axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < reach


def coloured_share(picture):
    return np.mean(np.ptp(imread(picture)[..., :3], axis=-1) > 0.2)


def test_the_side_view_follows_each_ring_along_its_travel(tmp_path):
    write_rings(tmp_path, [1.0, 0.5], 4).close()
    side = next(a for a in draw(open_run(tmp_path)[0], "").axes if a.get_title() == "From the side")
    assert (side.get_xlabel(), side.get_ylabel()) == ("y [m]", "x [m]")
    paths = [line for line in side.lines if line.get_linestyle() == "-"]
    for line, x in zip(paths, [1.0, -1.0, 0.5, -0.5], strict=True):
        assert_allclose(line.get_xydata(), [[abs(x) * t, x] for t in range(4)])
    assert paths[0].get_color() == paths[1].get_color() != paths[2].get_color()


@pytest.mark.parametrize(
    ("rings", "frames"), [(1, 1), pytest.param(1250, 2, marks=pytest.mark.full)]
)
def test_one_frame_or_many_segments_with_probes(tmp_path, rings, frames):
    with write_rings(tmp_path, np.linspace(1, 2, rings), frames) as file:
        write_probes(file, np.eye(3), np.ones((frames, 3, 3)))
    assert plot(tmp_path, "-o", tmp_path / "new/p.png") == (0, "")
    assert coloured_share(tmp_path / "new/p.png") > 0.002


def test_a_last_frame_that_is_not_finite_is_left_out(tmp_path):
    with write_rings(tmp_path, [1.0], 3) as file:
        file["fields/segments/start"][2] = np.nan
    assert plot(tmp_path, "-o", tmp_path / "p.png") == (0, "")


def test_a_failed_case_with_ragged_sets_is_drawn_with_its_message(tmp_path):
    figure = draw(open_run(write_campaign(tmp_path))[2], "rings")
    figure.savefig(tmp_path / "p.svg")
    assert "failed: diverged at step 20" in (tmp_path / "p.svg").read_text()


def write_smoke(folder):
    """No tracers at first, then three in two groups, and a triangle that turns about z."""
    with write_rings(folder, [1.0], 2) as file:
        write_points(file, "tracers", np.eye(3), group=[0, 1, 0], offsets=[0, 0, 3])
        put(file, "constants/bodies/vertices", np.eye(3), "m")
        put(file, "constants/bodies/vertex_body", [0, 0, 0], "1")
        put(file, "constants/bodies/faces", [[0, 1, 2]], "1")
        put(file, "series/body_position", [[[0.0, 0, 0]], [[5, 0, 0]]], "m")
        put(file, "series/body_rotation", [[[0, 0, 0]], [[0, 0, np.pi / 2]]], "rad")
    return open_run(folder)[0]


def test_frames_show_a_growing_set_coloured_by_group(tmp_path):
    first, last = draw_frames(write_smoke(tmp_path), "", [0, -1], ["xz"], ["tracers"]).axes
    assert not len(drawn_points(first))
    assert_near_each(drawn_points(last, is_red), [[1, 0], [0, 1]], 0.2)
    assert_near_each(drawn_points(last, is_blue), [[0, 0]], 0.2)


def test_a_body_is_drawn_where_it_has_moved_to(tmp_path):
    case = write_smoke(tmp_path)
    assert_allclose(Bodies(case, ()).points(0), np.eye(3))
    assert_allclose(Bodies(case, ()).points(1), [[5, 1, 0], [4, 0, 0], [5, 0, 1]], atol=1e-15)
    assert plot(tmp_path, "-o", tmp_path / "p.png") == (0, "")


def test_point_vortices_are_drawn_in_their_plane_by_sign(tmp_path):
    with create(tmp_path / "trajectory.vtkhdf") as file:
        write_frames(file, [0, 1])
        write_points(file, "vortices", np.arange(12.0).reshape(2, 2, 3) * [1, 1, 0])
        put(file, "constants/vortices/circulation", [1.0, -1.0], "m^2/s")
    (plane,) = draw(open_run(tmp_path)[0], "").axes
    assert_near_each(drawn_points(plane, is_red), [[6, 7]], 0.2)
    assert_near_each(drawn_points(plane, is_blue), [[9, 10]], 0.2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--frames", 0, 2], "has 2 frames, so no frame 2"),
        (["--sets", "smoke"], "no set smoke; it has: segments, tracers"),
        (["--views", "xy"], "needs --frames"),
    ],
)
def test_a_bad_choice_of_what_to_draw_exits_2(tmp_path, options, cause):
    write_smoke(tmp_path)
    code, errors = plot(tmp_path, "-o", tmp_path / "p.png", *options)
    assert code == 2
    assert cause in errors


@pytest.mark.parametrize(
    ("run", "picture", "case", "cause"),
    [
        ("absent", "p.png", 0, "does not exist"),
        (".", "p.png", 5, "cases 0 to 4"),
        (".", "dataset.h5", 0, "must end in .png"),
    ],
)
def test_bad_input_exits_2_with_its_cause(tmp_path, run, picture, case, cause):
    write_campaign(tmp_path)
    code, errors = plot(tmp_path / run, "-o", tmp_path / picture, "--case", case)
    assert code == 2
    assert cause in errors
    assert not (tmp_path / "p.png").exists()


def test_a_dataset_that_is_gaining_cases_is_drawn_with_a_warning(tmp_path):
    (write_campaign(tmp_path) / "unfinished").mkdir()
    code, errors = plot(tmp_path, "-o", tmp_path / "p.png")
    assert code == 0
    assert errors.startswith(f"warning: the run in {tmp_path} is unfinished")
