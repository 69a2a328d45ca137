import sys

import numpy as np
import pytest
from matplotlib.image import imread
from numpy.testing import assert_allclose
from written_runs import create, write_campaign, write_frames, write_probes, write_segments

from lissom import open_run
from lissom.__main__ import main
from lissom._plot import draw

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def plot(monkeypatch, capsys):
    """Runs the command, and returns its exit code and its errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lissom", "plot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            sys.exit(main())
        return stop.value.code, capsys.readouterr().err

    return run


def write_rings(folder, radii, frames, segments=16):
    """Rings about the y axis, each moving along it by its radius per frame."""
    angle = 2 * np.pi * np.arange(segments + 1) / segments
    circles = np.array(
        [
            [r * np.stack([np.cos(angle), t + 0 * angle, np.sin(angle)], axis=1) for r in radii]
            for t in range(frames)
        ]
    )
    file = create(folder / "trajectory.vtkhdf")
    write_frames(file, range(frames))
    start, end = (part.reshape(frames, -1, 3) for part in (circles[:, :, :-1], circles[:, :, 1:]))
    write_segments(file, start, end)
    return file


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


@pytest.mark.parametrize(("rings", "frames"), [(1, 1), (1250, 2)])
def test_one_frame_or_many_segments_with_probes(tmp_path, plot, rings, frames):
    with write_rings(tmp_path, np.linspace(1, 2, rings), frames) as file:
        write_probes(file, np.eye(3), np.ones((frames, 3, 3)))
    assert plot(tmp_path, "-o", tmp_path / "new/p.png") == (0, "")
    assert coloured_share(tmp_path / "new/p.png") > 0.002


def test_a_last_frame_that_is_not_finite_is_left_out(tmp_path, plot):
    with write_rings(tmp_path, [1.0], 3) as file:
        file["fields/segments/start"][2] = np.nan
    assert plot(tmp_path, "-o", tmp_path / "p.png") == (0, "")


def test_a_failed_case_with_ragged_sets_is_drawn_with_its_message(tmp_path):
    figure = draw(open_run(write_campaign(tmp_path))[2], "rings")
    figure.savefig(tmp_path / "p.svg")
    assert "failed: diverged at step 20" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(
    ("run", "picture", "case", "cause"),
    [
        ("absent", "p.png", 0, "does not exist"),
        (".", "p.png", 5, "cases 0 to 4"),
        (".", "dataset.h5", 0, "must end in .png"),
    ],
)
def test_bad_input_exits_2_with_its_cause(tmp_path, plot, run, picture, case, cause):
    write_campaign(tmp_path)
    code, errors = plot(tmp_path / run, "-o", tmp_path / picture, "--case", case)
    assert code == 2
    assert cause in errors
    assert not (tmp_path / "p.png").exists()
