#pragma once

// What a tracker reports, from a file, a list or a stream.

#include <span>
#include <string>
#include <vector>

#include "solvers/spline/calibration.hpp"

namespace lissom::kinds::splines {

/// In the run's time and the world's axes.
struct Sample {
  /// [s]
  double time = 0;
  /// [m]
  Vec3<double> position;
  geometry::Rotation<double> attitude;
  /// 1 or 0, from now on.
  double clip = 1;
};

/// The columns that a source has.
class Columns {
 public:
  static const std::vector<std::string>& known();

  /// From the known names that a header has, or without one from the width of a row. Throws an
  /// InputError that begins with `place`.
  Columns(const std::vector<std::string>& named, std::size_t width, const std::string& place);

  /// In the order in which `Converter::sample` takes them.
  const std::vector<std::string>& names() const { return names_; }
  bool has(const std::string& name) const;
  bool has_attitudes() const { return has("rx") || has("qw"); }

 private:
  std::vector<std::string> names_;
};

/// From the tracker's units, axes and clock to the run's.
struct Converter {
  double scale = 1;
  spline::Transform world_from_tracker;
  /// The tracker's time at which the run begins [s].
  double time_origin = 0;

  /// Throws an InputError that begins with `place`.
  Sample sample(const Columns& columns, std::span<const double> row,
                const std::string& place) const;
  /// Throws an InputError unless `next` is later than `last`.
  void require_order(const Sample& last, const Sample& next, const std::string& place) const;
};

enum class Interpolation : unsigned char { linear, minimum_jerk };

/// At rest before the first sample and after the last. A sample within `slack` [s] of the time
/// counts as being at it.
Sample sample_at(std::span<const Sample> samples, double time, double slack, Interpolation how);

}  // namespace lissom::kinds::splines
