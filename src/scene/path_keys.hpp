#pragma once

#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "scene/path.hpp"
#include "scene/walk.hpp"

namespace lissom::scene {

/// The optional map `motion`.
config::Key path_key();

/// Where a motion begins.
struct Origin {
  /// [m]
  Vec3<double> position;
  /// [m] A waypoint at time zero that lies within this stands for the position.
  double slack = 0;
};

/// Takes the map that may hold `motion`.
Path read_path(const config::Value& owner, const Origin& origin, const WalkSetting& setting,
               bool is_static);

/// The same motion from another start, as for the next curve of a file.
Path path_from(const config::Value& owner, Path path, const Vec3<double>& start);

}  // namespace lissom::scene
