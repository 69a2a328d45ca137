#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job/kind.hpp"
#include "job/schedule.hpp"
#include "scene/path.hpp"
#include "scene/rod_handles.hpp"
#include "scene/rod_properties.hpp"
#include "solvers/rigid/model.hpp"
#include "solvers/strand/fit.hpp"
#include "solvers/strand/model.hpp"

namespace lissom::kinds::strands {

using strand::Vector;

/// What the curves of one item of `rods` share.
struct Item {
  std::shared_ptr<const scene::RodProperties> properties;
  strand::FitOptions fit;
  bool is_balanced = false;
  /// Over the stiffness that is just stable.
  std::optional<double> margin;
  /// [s]
  double relaxation_time = 0;
  /// Their distances are shares of the length.
  std::vector<strand::Load> loads;
  /// Of the first loads. The rest are masses.
  std::vector<scene::Timing> timings;
  /// At the start: [m/s], and about the centre of mass [rad/s].
  Vector velocity;
  Vector spin;
  /// Of each strand, as it is stored.
  int edges = 0;

  /// Whether one is given, as `straight` or as curvatures.
  bool has_natural_shape() const {
    return !is_balanced && properties->rest_shape == scene::RodProperties::RestShape::curvature;
  }
};

struct DrawnStrand {
  std::string name;
  std::shared_ptr<const scene::DrawnCurve> curve;
  std::shared_ptr<const Item> item;
  /// Null if it stays.
  strand::Track root;
};

enum class PreferredShape : unsigned char { as_drawn, straight, tip };

struct StrandCase : Case {
  std::vector<DrawnStrand> strands;
  Index skipped = 0;
  /// Its obstacles are the bodies and then the floor.
  strand::World world;
  rigid::Model rigid;
  /// By body: its shape at the start, and where it goes.
  std::vector<geometry::Shape> shapes;
  std::vector<scene::Path> paths;
  /// [m]
  std::optional<double> tolerance;
  PreferredShape preferred = PreferredShape::as_drawn;
  Precision precision = Precision::float64;
  Schedule schedule;
  bool is_static = false;
  Index load_steps = 1;

  /// Of contact [m].
  double tolerance_of(const DrawnStrand& one) const {
    return tolerance.value_or(0.005 * one.curve->line.length());
  }
};

std::unique_ptr<StrandCase> read_strand_case(const config::Value& config,
                                             const CaseContext& context);
std::unique_ptr<Job> start_groom(std::span<const Case* const> cases, const JobContext& context);

}  // namespace lissom::kinds::strands
