#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "geometry/shape.hpp"
#include "job/kind.hpp"
#include "scene/dimensions.hpp"
#include "studies/multicopter/fleet.hpp"
#include "studies/multicopter/pilot.hpp"
#include "studies/multicopter/score.hpp"

namespace lissom::kinds {

/// The constant that ties a model to the design of its training data.
inline constexpr std::string_view fingerprint_name = "design/fingerprint";

struct DroneCase : Case {
  Precision precision = Precision::float64;
  multicopter::Design design;
  multicopter::Substeps substeps;
  multicopter::Course course;
  /// Those of the course, as they were given.
  std::vector<geometry::Shape> obstacles;
  multicopter::Noise noise;
  /// Of the case. Each use sets the stream.
  RandomKey random;
  /// Its pilots refer to this case.
  std::function<std::unique_ptr<multicopter::Pilot>()> make_pilot;

  bool is_controlled() const { return !course.goals.empty(); }
};

config::Keys drone_keys();
std::unique_ptr<Case> read_drone_case(const config::Value& config, const CaseContext& context);

// The parts of that, in its order.

void read_design(const config::Value& config, const CaseContext& context,
                 scene::Dimensions& dimensions, DroneCase& into);
void read_course(const config::Value& config, scene::Dimensions& dimensions, DroneCase& into);
void read_controller(const config::Value& config, DroneCase& into);

}  // namespace lissom::kinds
