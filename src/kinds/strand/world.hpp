#pragma once

// Gravity, wind, the floor and the bodies.

#include "kinds/strand/case.hpp"
#include "scene/walk.hpp"

namespace lissom::kinds::strands {

/// Makes tracks for paths that differ only in where they start.
class Tracks {
 public:
  explicit Tracks(const scene::Path& first);
  /// Null for a path that stays.
  strand::Track operator()(scene::Path path) const;

 private:
  /// Since the start, at each waypoint.
  std::shared_ptr<const std::vector<geometry::Rotation<double>>> rotations_;
};

/// Needs the strands. Refuses one that is drawn deep in an obstacle.
void read_world(const config::Value& config, const scene::WalkSetting& setting, StrandCase& into);

/// To the floor and the fixed bodies [m].
double distance_to_fixed(const strand::World& world, const Vector& point);

/// Where the bodies are, with their velocities in the step before.
rigid::State bodies_at(const StrandCase& from, double time);

}  // namespace lissom::kinds::strands
