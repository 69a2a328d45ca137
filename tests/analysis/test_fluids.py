"""Reading and drawing particle fluids: planar points, and sets of constants alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from written_fluids import SPACING, fluid, with_moving_tank, without, write_fluids

from analysis.viewing import drawn_points
from lissom import FrameWindows, RunError, open_run
from lissom._frames import draw_frames
from lissom._plot import draw
from lissom._render.colors import SPEEDS
from lissom._render.scene import Scene, Style

pytestmark = pytest.mark.filterwarnings("error")


def case_of(folder, arrays):
    return open_run(write_fluids(folder, [arrays]))[0]


def shapes_of(case, frame):
    return Scene(case, [0, frame], Style()).shapes(frame)


def test_windows_hold_planar_points_and_walls(tmp_path):
    arrays = fluid()
    names = ["particles/position", "constants/walls/position"]
    item = FrameWindows(write_fluids(tmp_path, [arrays]), fields=names, length=3)[2]
    assert_array_equal(item[names[0]], arrays["fields/particles/position"][2:5])
    assert_array_equal(item[names[1]], arrays["constants/walls/position"])


def test_a_planar_fluid_is_flat_and_coloured_by_speed_between_grey_walls(tmp_path):
    arrays = fluid(count=3, paddle=2)
    arrays["fields/particles/velocity"][:] = [[0, 0], [3, 4], [5, 0]]
    case = case_of(tmp_path, arrays)
    water, *walls = shapes_of(case, 7)
    assert sum(len(some.points) for some in walls) == len(arrays["constants/walls/position"]) + 2
    assert all(np.ptp(some.colors) < 0.05 for some in walls)
    assert_allclose(water.colors[:, 0], SPEEDS([0.0, 1.0, 1.0])[:, :3])
    panel = draw_frames(case, "", [-1], None, None).axes[0]
    assert panel.get_aspect() == 1
    offsets = drawn_points(panel)[:, None] - arrays["fields/particles/position"][-1]
    distances = np.linalg.norm(offsets, axis=2)
    assert distances.min(axis=0).max() < 0.05 * SPACING
    assert 0.5 * SPACING < distances.min(axis=1).max() < 0.6 * SPACING


def test_without_velocities_the_speed_comes_from_the_positions_across_the_seam(tmp_path):
    arrays = without(fluid(count=1, periodic=[0, 1], steps=[0, 1]), "fields/particles/velocity")
    arrays["fields/particles/position"][:] = [[[0.4, 0]], [[-0.95, 0]]]
    figure = draw_frames(case_of(tmp_path, arrays), "", [1], None, None)
    assert figure.axes[-1].get_ylim() == pytest.approx((0, 0.15 / 0.5))


def test_in_space_the_tank_hides_nothing_but_obstacles_show(tmp_path):
    arrays = fluid(dim=3, paddle=2)
    arrays["constants/walls/body"][0] = 1
    counts = [len(shape.points) for shape in shapes_of(case_of(tmp_path, arrays), 0)]
    # The fluid, the tank's edges, the obstacle and the paddle.
    assert counts == [5, 12, 1, 2]


def test_the_edges_of_a_tank_move_with_it(tmp_path):
    case = case_of(tmp_path, with_moving_tank(fluid(dim=3), [0.2, 0, 0]))
    edges = shapes_of(case, 1)[1].points
    assert_allclose(np.min(edges, axis=(0, 1)), [0, -1, -1], atol=1e-12)
    assert_allclose(np.max(edges, axis=(0, 1)), [1.5, 0.5, 0.5])


@pytest.mark.parametrize(("view", "nearest"), [("xz", 0), ("zx", 1)])
def test_the_nearest_particle_hides_the_other(tmp_path, view, nearest):
    arrays = fluid(dim=3, count=2)
    arrays["fields/particles/position"][0] = [[0.1, -0.9, 0], [0.1, 0.2, 0]]
    arrays["fields/particles/velocity"][0] = [[0, 0, 0], [1, 0, 0]]
    panel = draw_frames(case_of(tmp_path, arrays), "", [0], [view], None).axes[0]
    is_red = len(drawn_points(panel, lambda image: image[..., 0] > image[..., 2])) > 0
    assert is_red == nearest


@pytest.mark.parametrize("scene", [{}, {"dim": 3}, {"tank": False}, {"steps": [0]}])
def test_the_overview_has_up_to_six_frames_and_the_series(tmp_path, scene):
    arrays = fluid(**scene)
    arrays["fields/particles/position"][-1, 0] = np.nan
    figure = draw(case_of(tmp_path, arrays), "")
    figure.savefig(tmp_path / "p.png")
    assert sum(len(axes.images) for axes in figure.axes) == min(6, len(arrays["step"]))
    assert figure.axes[-1].get_ylabel().startswith("kinetic_energy")


def test_planar_points_of_another_kind_are_drawn_in_their_plane(tmp_path):
    arrays = without(fluid(), "constants/domain/spacing")
    plane = draw(case_of(tmp_path, arrays), "").axes[0]
    assert plane.get_title() == "t = 35 s"
    offsets = drawn_points(plane)[:, None] - arrays["fields/particles/position"][-1]
    assert np.linalg.norm(offsets, axis=2).min(axis=1).max() < 0.05
    drawn = drawn_points(plane, lambda image: image[..., 3] == 255)[::10]
    offsets = drawn[:, None] - arrays["constants/walls/position"]
    assert np.linalg.norm(offsets, axis=2).min(axis=0).max() < 0.02


def test_a_planar_fluid_has_no_side_view(tmp_path):
    with pytest.raises(RunError, match="two-dimensional, so it has no view xz"):
        draw_frames(case_of(tmp_path, fluid()), "", [0], ["xz"], None)
