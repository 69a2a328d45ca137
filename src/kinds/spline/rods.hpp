#pragma once

// One item of `rods` as a spline, with what holds and loads it.

#include <string>
#include <vector>

#include "scene/path.hpp"
#include "scene/rod_handles.hpp"
#include "scene/rods.hpp"
#include "scene/walk.hpp"
#include "solvers/spline/beam.hpp"

namespace lissom::kinds::splines {

using spline::Vector;

struct Support {
  scene::Path path;
  /// Of the section as it is drawn.
  spline::Attitude attitude;
  /// From there to a clamp's `direction` [rad].
  Vector swing;
};

struct Load {
  /// At its full size.
  spline::Pull pull;
  scene::Timing timing;
};

/// Where a rod is reported: at its vertices, or in the middle of its edges.
struct Places {
  std::vector<spline::Station> stations;
  /// The semi-axes along the director and across it [m].
  std::vector<std::array<double, 2>> axes;
};

struct Rod {
  std::string name;
  spline::Beam beam;
  /// By hold of the model.
  std::vector<Support> supports{};
  std::vector<Load> loads{};
  Places vertices{};
  Places edges{};
  /// At the start, of and about the centre of mass.
  Vector velocity{};
  Vector spin{};

  const spline::Model& model() const { return beam.model(); }
  /// The tracker's, if it holds this rod.
  int last_station() const { return static_cast<int>(model().stations.size()) - 1; }
};

/// What the rest of the config says about a rod.
struct RodSetting {
  bool is_static = false;
  /// Whether an equilibrium is solved for, in mode static or before a motion.
  bool settles = false;
  bool beam_elements = false;
  bool reduced = true;
  /// The share at which the tracker holds it.
  std::optional<double> tracked;
  /// [s] Zero in mode static.
  double dt = 0;
  scene::WalkSetting walk;
};

/// Its spans and edges, which its memory grows with.
double size_of(const scene::DrawnRod& drawn, bool beam_elements);

Rod read_rod(const scene::DrawnRod& drawn, const RodSetting& setting,
             std::vector<std::string>& warnings);

/// The keys of its holds, in the order of the model's.
std::vector<config::Value> hold_keys_of(const config::Value& item);

/// Fills in the supports, the loads and the motion at the start.
void read_handles(const scene::DrawnRod& drawn, const RodSetting& setting, Rod& rod);

}  // namespace lissom::kinds::splines
