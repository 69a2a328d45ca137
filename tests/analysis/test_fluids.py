"""Reading and drawing particle fluids: planar points, and sets of constants alone."""

import numpy as np
import pytest
from matplotlib.collections import EllipseCollection
from numpy.testing import assert_allclose, assert_array_equal
from written_fluids import SPACING, fluid, with_moving_tank, without, write_fluids

from lissom import FrameWindows, RunError, open_run
from lissom._fluid import SPEEDS
from lissom._frames import draw_frames
from lissom._plot import draw

pytestmark = pytest.mark.filterwarnings("error")


def case_of(folder, arrays):
    return open_run(write_fluids(folder, [arrays]))[0]


def discs(figure):
    """Of each panel."""
    return [c for a in figure.axes for c in a.collections if isinstance(c, EllipseCollection)]


def is_grey(collection):
    return np.ptp(collection.get_facecolors()[:, :3], axis=1) == 0


def test_windows_hold_planar_points_and_walls(tmp_path):
    arrays = fluid()
    names = ["particles/position", "constants/walls/position"]
    item = FrameWindows(write_fluids(tmp_path, [arrays]), fields=names, length=3)[2]
    assert_array_equal(item[names[0]], arrays["fields/particles/position"][2:5])
    assert_array_equal(item[names[1]], arrays["constants/walls/position"])


def test_a_planar_fluid_is_flat_and_coloured_by_speed_between_grey_walls(tmp_path):
    arrays = fluid(count=3, paddle=2)
    arrays["fields/particles/velocity"][:] = [[0, 0], [3, 4], [5, 0]]
    figure = draw_frames(case_of(tmp_path, arrays), "", [0, -1], None, None)
    first, last = discs(figure)
    assert first.axes.get_aspect() == 1
    assert (first.get_widths() == SPACING).all()
    assert is_grey(last).sum() == len(arrays["constants/walls/position"]) + 2
    assert_allclose(last.get_offsets()[~is_grey(last)], arrays["fields/particles/position"][-1])
    assert_allclose(last.get_facecolors()[~is_grey(last)], SPEEDS([0.0, 1.0, 1.0]))


def test_without_velocities_the_speed_comes_from_the_positions_across_the_seam(tmp_path):
    arrays = without(fluid(count=1, periodic=[0, 1], steps=[0, 1]), "fields/particles/velocity")
    arrays["fields/particles/position"][:] = [[[0.4, 0]], [[-0.95, 0]]]
    figure = draw_frames(case_of(tmp_path, arrays), "", [1], None, None)
    assert figure.axes[-1].get_ylim() == pytest.approx((0, 0.15 / 0.5))


@pytest.mark.parametrize("views", [None, ["xz"]])
def test_in_space_the_tank_hides_nothing_but_obstacles_show(tmp_path, views):
    arrays = fluid(dim=3, paddle=2)
    arrays["constants/walls/body"][0] = 1
    (shown,) = discs(draw_frames(case_of(tmp_path, arrays), "", [0], views, None))
    # Two discs make a particle.
    assert (is_grey(shown).sum(), (~is_grey(shown)).sum()) == (2 * 3, 2 * 5)


def test_the_edges_of_a_tank_move_with_it(tmp_path):
    case = case_of(tmp_path, with_moving_tank(fluid(dim=3), [0.2, 0, 0]))
    near_edges = draw_frames(case, "", [1], ["xz"], None).axes[0].collections[-1].get_segments()
    assert_allclose(np.min(near_edges, axis=(0, 1)), [0, -1], atol=1e-12)
    assert_allclose(np.max(near_edges, axis=(0, 1)), [1.5, 0.5])


def test_the_nearest_particle_is_drawn_last(tmp_path):
    arrays = fluid(dim=3, count=2)
    arrays["fields/particles/position"][0] = [[0.1, -0.9, 0], [0.3, 0.2, 0]]
    (shown,) = discs(draw_frames(case_of(tmp_path, arrays), "", [0], ["xz"], None))
    assert shown.get_offsets()[::2, 0].tolist() == [0.3, 0.1]


@pytest.mark.parametrize("scene", [{}, {"dim": 3}, {"tank": False}, {"steps": [0]}])
def test_the_overview_has_up_to_six_frames_and_the_series(tmp_path, scene):
    arrays = fluid(**scene)
    arrays["fields/particles/position"][-1, 0] = np.nan
    figure = draw(case_of(tmp_path, arrays), "")
    figure.savefig(tmp_path / "p.png")
    assert len(discs(figure)) == min(6, len(arrays["step"]))
    assert figure.axes[-1].get_ylabel().startswith("kinetic_energy")


def test_planar_points_of_another_kind_are_drawn_in_their_plane(tmp_path):
    arrays = without(fluid(), "constants/domain/spacing")
    plane = draw(case_of(tmp_path, arrays), "").axes[0]
    assert_allclose(plane.collections[0].get_offsets(), arrays["fields/particles/position"][-1])
    assert_allclose(plane.collections[1].get_offsets(), arrays["constants/walls/position"])


def test_a_planar_fluid_has_no_side_view(tmp_path):
    with pytest.raises(RunError, match="two-dimensional, so it has no view xz"):
        draw_frames(case_of(tmp_path, fluid()), "", [0], ["xz"], None)
