#pragma once

// Scenes and short cuts that the vortex tests share.

#include <memory>
#include <random>
#include <utility>
#include <vector>

#include "solvers/vortex/shapes.hpp"
#include "solvers/vortex/simulation.hpp"

namespace lissom::vortex {

using Vec = Vec3<double>;

inline constexpr Processor cpu{.device = DeviceKind::cpu};
inline constexpr Processor emulated_cuda{.device = DeviceKind::cuda};

/// A simulation on one rank, with all that it refers to.
template <class Real>
struct Alone {
  explicit Alone(const Scene& scene, const Processor& processor = cpu)
      : simulation(make_simulation<Real>(scene, processor, *ranks, counters)) {}
  Simulation<Real>* operator->() const { return simulation.get(); }

  std::unique_ptr<Communicator> ranks = lone_rank();
  Counters counters;
  std::unique_ptr<Simulation<Real>> simulation;
};

inline Scene scene_of(std::vector<Segment> segments, double core,
                      Kernel kernel = Kernel::rosenhead_moore) {
  return {.segments = std::move(segments),
          .probes = {},
          .freestream = {},
          .core_radius = core,
          .kernel = kernel};
}

template <class Real = double>
Vec velocity_at(const Vec& point, Scene scene, const Processor& processor = cpu) {
  scene.probes = {point};
  return vec_cast<double>(Alone<Real>(scene, processor)->probe_velocities().front());
}

/// Of circulation 1, about +z.
inline std::vector<Segment> flat_ring(double radius, Index segments) {
  return ring({}, {0, 0, 1}, radius, 1, segments);
}

inline void append(std::vector<Segment>& segments, const std::vector<Segment>& more) {
  segments.insert(segments.end(), more.begin(), more.end());
}

/// Segments in a stream, of which about half start where the one before ends and a few where an
/// earlier one starts.
inline Scene tangle(Index segments, Index probes, Kernel kernel = Kernel::rosenhead_moore) {
  std::mt19937_64 random(segments);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto point = [&] { return Vec{uniform(random), uniform(random), uniform(random)}; };

  Scene scene = scene_of(std::vector<Segment>(segments), 0.1, kernel);
  for (Index j = 0; j < segments; ++j) {
    Segment& segment = scene.segments[j];
    const double choice = j == 0 ? 0 : uniform(random);
    segment.start = choice > 0 ? scene.segments[j - 1].end : point();
    if (choice < -0.9) segment.start = scene.segments[j / 2].start;
    segment.end = segment.start + 0.1 * point();
    segment.circulation = uniform(random);
  }
  for (Index i = 0; i < probes; ++i) scene.probes.push_back(point());
  scene.freestream = point();
  return scene;
}

}  // namespace lissom::vortex
