#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <string>

#include "cuda_emulation/emulation.hpp"
#include "solvers/vortex/diagnostics.hpp"
#include "solvers/vortex/mesh.hpp"
#include "solvers/vortex/scenes.hpp"
#include "support/thread_ranks.hpp"

namespace lissom::vortex {
namespace {

using testing::ElementsAre;
using testing::Pair;

TEST(Ring, StartsAtXAndTurnsAnticlockwise) {
  const std::vector<Segment> square = ring({1, 2, 3}, {0, 0, 5}, 2, 0.5, 4);
  EXPECT_EQ(square[0].start, (Vec{3, 2, 3}));
  EXPECT_LT(norm(square[0].end - Vec{1, 4, 3}), 1e-15);
  for (int j = 0; j < 4; ++j) EXPECT_EQ(square[j].end, square[(j + 1) % 4].start);
}

TEST(Ring, HasTheImpulseOfItsAreaAlongAnyAxis) {
  const double hexagon_area = 1.5 * std::numbers::sqrt3 * 2 * 2;
  for (const Vec& axis : {Vec{1, 0, 0}, Vec{-1, 0, 0}, Vec{0, 1, 0}, Vec{2, -3, 6} / 7}) {
    for (const double length : {1.0, 1e-200, 1e200}) {
      const Alone<double> hexagon(scene_of(ring({1, 2, 3}, length * axis, 2, 0.5, 6), 0.1));
      EXPECT_LT(norm(impulse(hexagon->segments()) - 0.5 * hexagon_area * axis), 1e-13);
    }
  }
}

TEST(Weld, FindsEqualEndsAnywhereInTheList) {
  const Vec a{0, 0, 1};
  const Vec b{1, 0, 0};
  const Vec c{2, 0, 0};
  const Vec near_c{std::nextafter(2.0, 3.0), 0, 0};
  const Mesh mesh = weld({{a, b, 1}, {b, c, 1}, {near_c, {-0.0, 0, 1}, 1}, {c, b, 1}});
  EXPECT_THAT(mesh.vertices, ElementsAre(a, b, c, near_c));
  EXPECT_EQ(mesh.edges[2].end, 0);
  EXPECT_EQ(mesh.edges[3].start, 2);
  EXPECT_THAT(mesh.joints, ElementsAre(0b0010));
}

TEST(Weld, ATileNeverStartsWithAJoint) {
  const Mesh mesh = weld(flat_ring(1, 67));
  EXPECT_EQ(mesh.vertices.size(), 67);
  EXPECT_THAT(mesh.joints, ElementsAre(~Joints{1}, 0b110));
}

TEST(Simulation, MovesAlikeInATurnedAndShiftedFrame) {
  // The rotation matrix of the quaternion (1, 2, 2, 4) / 5.
  const auto turn = [](const Vec& v) {
    return Vec{dot(v, {-15, 0, 20}), dot(v, {16, -15, 12}), dot(v, {12, 20, 9})} / 25;
  };
  const auto place = [&](const Vec& x) { return turn(x) + Vec{3, -1, 2}; };
  for (const Kernel kernel : {Kernel::rosenhead_moore, Kernel::thesis}) {
    const Scene scene = tangle(100, 1, kernel);
    Scene moved = scene;
    for (Segment& s : moved.segments) s = {place(s.start), place(s.end), s.circulation};
    moved.probes = {place(scene.probes[0])};
    moved.freestream = turn(scene.freestream);

    const Alone<double> here(scene);
    const Alone<double> there(moved);
    here->step(0.01);
    there->step(0.01);
    // Rounding at coordinates near 4, times velocity gradients near 1 / core^2.
    EXPECT_LT(norm(turn(here->probe_velocities()[0]) - there->probe_velocities()[0]), 1e-13);
    const std::vector<Vec> expected = here->vertices();
    const std::vector<Vec> found = there->vertices();
    ASSERT_EQ(found.size(), expected.size());
    for (Index i = 0; i < std::ssize(found); ++i) {
      EXPECT_LT(norm(place(expected[i]) - found[i]), 1e-13);
    }
  }
}

TEST(Simulation, SegmentsOfZeroLengthInduceNothingAndDriftWithTheStream) {
  const Vec point{1, 2, 3};
  for (const Kernel kernel : {Kernel::rosenhead_moore, Kernel::thesis}) {
    for (const Processor& processor : {cpu, emulated_cuda}) {
      Scene scene = scene_of({{point, point, 1}, {point, point, 2}}, 0.1, kernel);
      scene.probes = {point, {0, 0, 0}};
      scene.freestream = {1, 0, -2};
      const Alone<float> dots(scene, processor);
      const Vec3<float> stream{1, 0, -2};
      EXPECT_THAT(dots->probe_velocities(), ElementsAre(stream, stream));
      dots->step(0.75);
      EXPECT_THAT(dots->vertices(), ElementsAre(Vec3<float>{1.75, 2, 1.5}));
    }
  }
}

TEST(Simulation, AnEmptySceneSteps) {
  for (const Processor& processor : {cpu, emulated_cuda}) {
    const Alone<double> empty(scene_of({}, 0.1), processor);
    empty->step(0.01);
    EXPECT_EQ(empty->first_broken_segment(), std::nullopt);
    EXPECT_TRUE(empty->segments().start.empty());
    EXPECT_TRUE(empty->probe_velocities().empty());
  }
}

TEST(Simulation, NamesTheFirstSegmentWithABrokenEnd) {
  for (const Processor& processor : {cpu, emulated_cuda}) {
    const Alone<double> loop(scene_of(flat_ring(1, 600), 0.1), processor);
    Snapshot<double> state = loop->save();
    std::vector<Vec>& vertices = state.vertices;
    EXPECT_EQ(loop->first_broken_segment(), std::nullopt);
    vertices[500].x = std::nan("");
    vertices[300].z = std::numeric_limits<double>::infinity();
    loop->restore(state);
    EXPECT_EQ(loop->first_broken_segment(), 299);
    vertices[0].y = std::nan("");
    loop->restore(state);
    EXPECT_EQ(loop->first_broken_segment(), 0);
  }
}

TEST(Simulation, ADeviceStepCopiesNoArrays) {
  const Alone<double> cloud(tangle(100, 5), emulated_cuda);
  emulation::take_activity();
  cloud->step(0.01);
  const emulation::Activity step = emulation::take_activity();
  EXPECT_EQ(step.launches, 4 * 3);
  EXPECT_EQ(step.uploaded_bytes + step.downloaded_bytes, 0);
  EXPECT_THAT(step.ranges, ElementsAre("vortex.sum", "vortex.integrate"));

  cloud->first_broken_segment();
  const emulation::Activity check = emulation::take_activity();
  EXPECT_EQ(check.uploaded_bytes + check.downloaded_bytes, sizeof(Index));
}

TEST(Simulation, EachRankCountsItsOwnWork) {
  run_on_thread_ranks(2, [](Communicator& ranks) {
    Counters counters;
    make_simulation<double>(scene_of(flat_ring(1, 11), 0.1), cpu, ranks, counters)->step(0.01);
    std::map<std::string, double> work;
    for (const PhaseTotal& total : counters.totals()) {
      work[total.name + " in " + total.unit] = total.work;
    }
    const int mine = ranks.rank() == 0 ? 5 : 6;
    EXPECT_THAT(work, ElementsAre(Pair("comm.gather in bytes", 4 * (11 - mine) * sizeof(Vec)),
                                  Pair("vortex.integrate in vertices", 4 * 11),
                                  Pair("vortex.sum in pairs", 4 * mine * 11)));
  });
}

}  // namespace
}  // namespace lissom::vortex
