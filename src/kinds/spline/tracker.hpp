#pragma once

// The keys `tracker` and `camera`.

#include <optional>

#include "config/key.hpp"
#include "config/value.hpp"
#include "kinds/spline/samples.hpp"

namespace lissom::kinds::splines {

struct Tracker {
  int rod = 0;
  double share = 1;
  /// [N/m] and [N s/m]
  double stiffness = 0;
  double damping = 0;
  /// [N m/rad] and [N m s/rad]. Unless it is given, the first follows from the beam.
  std::optional<double> turning_stiffness;
  double turning_damping = 0;
  /// It is clipped on only between these times, and there where its samples say so [s].
  std::optional<double> clip;
  double release = HUGE_VAL;

  /// Samples come from standard input, and there are none here.
  bool is_live = false;
  std::vector<Sample> samples;
  bool has_attitudes = false;
  Interpolation interpolation = Interpolation::linear;
  Converter converter;
  /// Whether the converter's origin of time is that of the first sample.
  bool starts_at_first = false;
  std::optional<spline::Calibration> calibration;

  /// Throws an InputError that begins with `place` if a source with these columns and this first
  /// sample cannot honour the keys in a run that lasts `duration` [s].
  void require_use(const Columns& columns, const Sample& first, double duration,
                   const std::string& place) const;
};

config::Key tracker_key();
Tracker read_tracker(const config::Value& key, int rods, double duration,
                     std::vector<std::string>& warnings);

config::Key calibration_key();
/// `scale` multiplies the tracker's coordinates.
spline::Calibration read_calibration(const config::Value& key, double scale,
                                     std::vector<std::string>& warnings);

}  // namespace lissom::kinds::splines
