#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "base/index.hpp"
#include "math/random.hpp"
#include "math/vec3.hpp"
#include "solvers/vortex/bodies/body.hpp"
#include "solvers/vortex/region.hpp"
#include "solvers/vortex/summation.hpp"

namespace lissom::vortex {

/// A straight piece of vortex line. The flow turns anticlockwise about end - start.
struct Segment {
  Vec3<double> start;
  Vec3<double> end;
  /// [m^2/s]
  double circulation = 0;
};

enum class Kernel : unsigned char { rosenhead_moore, thesis };

/// What is done to the cloud after each step. The defaults do nothing.
struct Reseeding {
  /// [m] Longer segments are halved. Zero for never.
  double max_length = 0;
  /// [m] Segments whose midpoints are closer may merge. Zero for never.
  double merge_distance = 0;
  /// They do if the cosine between their strengths is below the first or above the second.
  double opposed_cosine = -2;
  double parallel_cosine = 2;
  /// [m^2/s] Weaker segments are deleted.
  double min_circulation = 0;
  /// Segments whose midpoints lie outside it are deleted.
  std::optional<Region> keep{};

  bool any() const { return max_length > 0 || merge_distance > 0 || min_circulation > 0 || keep; }
};

/// Adds segments after each step, at random places and in random directions.
struct Emitter {
  /// Of the midpoints.
  Region region;
  Index per_step = 0;
  /// [m]
  double length = 0;
  /// [m^2/s]
  double circulation = 0;
  /// Names the emitter; its step and element are not used.
  RandomKey random;
};

/// A body force on cubes of fluid, whose curl makes vorticity.
struct Force {
  /// Their centres at time zero.
  std::vector<Vec3<double>> parcels;
  /// [m] Of each cube.
  double side = 0;
  /// [m/s^2], not zero.
  Vec3<double> acceleration;
  /// Whether the parcels move with the flow, as buoyant fluid does.
  bool carried = false;
  /// The steps whose force is applied at once.
  Index every = 1;
};

/// Adds tracers after each step, at random places.
struct TracerSource {
  Region region;
  Index per_step = 0;
  /// Names the source; its step and element are not used.
  RandomKey random;
};

struct Scene {
  /// Ends with equal coordinates are one vertex, and stay together.
  std::vector<Segment> segments;
  /// Fixed points at which the velocity is wanted.
  std::vector<Vec3<double>> probes;
  Vec3<double> freestream;
  /// [m], positive.
  double core_radius = 0;
  Kernel kernel = Kernel::rosenhead_moore;
  Summation summation{};
  Reseeding reseeding{};
  /// [1/s] Every circulation falls as exp(-decay t).
  double decay = 0;
  std::vector<Emitter> emitters{};
  std::vector<Force> forces{};
  std::vector<Body> bodies{};
  /// Points that the flow carries, at time zero. They change nothing else.
  std::vector<Vec3<double>> tracers{};
  std::vector<TracerSource> tracer_sources{};

  bool sheds() const {
    return std::ranges::count(bodies, WallCondition::shedding, &Body::condition) > 0;
  }
  /// Whether the number of segments can change.
  bool count_changes() const {
    return reseeding.any() || !emitters.empty() || !forces.empty() || sheds();
  }
};

/// Segments at one instant. They keep the scene's order, and new ones come last.
template <class Real>
struct SegmentArrays {
  std::vector<Vec3<Real>> start;
  std::vector<Vec3<Real>> end;
  std::vector<Real> circulation;
};

}  // namespace lissom::vortex
