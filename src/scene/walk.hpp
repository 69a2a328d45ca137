#pragma once

#include <functional>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "job/kind.hpp"
#include "scene/path.hpp"

namespace lissom::scene {

/// What a random walk must know of its case.
struct WalkSetting {
  CaseContext context;
  /// [s] A walk lasts longer than this.
  double duration = 0;
  /// The signed distance to what is in the way [m]. Null where nothing is.
  std::function<double(const Vec3<double>&)> distance;
  /// Of what walks [m].
  double radius = 0;

  WalkSetting for_radius(double own) const { return {context, duration, distance, own}; }
};

config::Key walk_key();

/// Each leg follows from the seed, the sample, the key's path and the legs before it, so a longer
/// run begins with the same walk.
std::vector<Waypoint> draw_walk(const config::Value& walk, const Vec3<double>& start,
                                const WalkSetting& setting);

}  // namespace lissom::scene
