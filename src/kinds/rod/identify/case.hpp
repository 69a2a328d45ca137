#pragma once

// The key `identify`, which fits a scene's numbers to what was seen of its rods.

#include <memory>
#include <string>
#include <vector>

#include "config/node.hpp"
#include "kinds/rod/case.hpp"
#include "studies/identification/observation.hpp"

namespace lissom::kinds::rods {

/// A number of the config that is to be fitted.
struct Unknown {
  std::string path;
  std::string unit;
  /// Among the parameters of a RodCase.
  std::size_t number = 0;
  double start = 0;
  double low = 0;
  double high = 0;
};

struct Sighting {
  /// [s]
  double time = 0;
  std::unique_ptr<const identification::Observation> observation;
};

struct Evidence {
  enum class Form : unsigned char { masks, points, pixels };

  Form form = Form::masks;
  /// In rising time. Some are after time zero.
  std::vector<Sighting> sightings;
  /// How many masks or tracked samples they hold. The loss is the mean over those.
  double count = 0;
};

struct FitCase : Case {
  /// With `time.dt: auto`, and a duration of whole frames.
  config::Node config;
  CaseContext context;
  std::vector<Unknown> unknowns;
  Evidence evidence;
  double tolerance = 0;
  /// Between frames [s].
  double interval = 0;
  Index frame_intervals = 0;
  /// The steps to a frame that `time.dt` asks for; zero if it is auto.
  Index least_steps_per_frame = 0;
  Index iterations = 0;

  /// For the logarithm of an unknown over its start.
  double value_of(std::size_t unknown, double logarithm) const;
  /// The scene with those for all unknowns, and its automatic step. Throws an InputError if it
  /// cannot run.
  std::unique_ptr<RodCase> scene_at(const std::vector<double>& logarithms) const;
  void set_steps_per_frame(Index steps, RodCase& scene) const;
};

config::Key identify_key();
std::unique_ptr<Case> read_fit_case(const config::Value& config, const CaseContext& context);
std::unique_ptr<Job> start_fit(const FitCase& from, const JobContext& context);

}  // namespace lissom::kinds::rods
