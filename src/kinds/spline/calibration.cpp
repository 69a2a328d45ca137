#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/csv.hpp"
#include "kinds/spline/tracker.hpp"
#include "scene/values.hpp"

namespace lissom::kinds::splines {
namespace {

using config::Value;
using Points = std::vector<Vec3<double>>;

/// Points lie on a line if they spread across it by less than this share of their spread along it.
constexpr double thinnest = 0.01;
/// A residual above this share of the spread across the line leaves the turn about it in doubt.
constexpr double doubtful = 0.1;

struct Pairs {
  Points tracker;
  Points world;
  /// For messages: of all, and of each.
  std::string place;
  std::vector<std::string> places;

  void add(const double* row, double scale, std::string where) {
    tracker.push_back(scale * Vec3<double>{row[0], row[1], row[2]});
    world.push_back({row[3], row[4], row[5]});
    if (!(norm(tracker.back()) + norm(world.back()) < 1e15)) {
      throw InputError(where + ": the pair lies beyond 1e15 m; expected places near the beam");
    }
    places.push_back(std::move(where));
  }
};

Pairs read_pairs(const Value& key, double scale) {
  Pairs pairs;
  if (key.has("file")) {
    pairs.place = key["file"].file().string();
    const formats::NumberTable table = formats::read_numbers(
        key["file"].file(),
        {"tracker_x", "tracker_y", "tracker_z", "world_x", "world_y", "world_z"});
    for (std::size_t row = 0; row < table.lines.size(); ++row) {
      pairs.add(&table.values[6 * row], scale, fmt::format("{}:{}", pairs.place, table.lines[row]));
    }
    return pairs;
  }
  const auto place_of = [](const Value& value) {
    return fmt::format("{}: {}", value.node().where.text(), value.path());
  };
  pairs.place = place_of(key["pairs"]);
  for (const Value& item : key["pairs"].items()) {
    std::vector<double> row;
    for (const Value& number : item.items()) row.push_back(number.real());
    if (row.size() != 6) item.refuse("the tracker's x, y, z and then the world's");
    pairs.add(row.data(), scale, place_of(item));
  }
  return pairs;
}

spline::Spread require_spread(const Points& points, const char* whose, const std::string& place) {
  const spline::Spread spread = spline::spread_of(points);
  if (spread.across > thinnest * spread.along) return spread;
  throw InputError(fmt::format(
      "{}: the {} points, from {} to {}, are collinear, which leaves the turn about their line "
      "open; add a point well off it",
      place, whose, scene::point_text(points.front()), scene::point_text(points.back())));
}

}  // namespace

config::Key calibration_key() {
  using namespace config;
  return map("calibration",
             "Three or more points, not on a line, as the tracker and the world have them. Without "
             "it their axes are the same.",
             {file("file",
                   "A table with tracker_x, tracker_y, tracker_z, world_x, world_y, world_z.")
                  .alternative(),
              list_of(list_of(real("pairs", "m", "Rows of those six numbers."))).alternative(),
              real("max_residual", "m", "A larger root mean square residual is refused.")
                  .above(0)
                  .optional()})
      .optional();
}

spline::Calibration read_calibration(const Value& key, double scale,
                                     std::vector<std::string>& warnings) {
  const Pairs pairs = read_pairs(key, scale);
  if (pairs.world.size() < 3) {
    throw InputError(fmt::format("{}: there {} {}; expected 3 or more", pairs.place,
                                 pairs.world.size() == 1 ? "is" : "are",
                                 counted(std::ssize(pairs.world), "calibration point")));
  }
  const spline::Spread world = require_spread(pairs.world, "world's", pairs.place);
  const spline::Spread tracker = require_spread(pairs.tracker, "tracker's", pairs.place);
  const spline::Calibration fit = spline::calibrate(pairs.tracker, pairs.world);
  const bool too_large = key.has("max_residual") && fit.residual > key["max_residual"].real();
  if (!too_large && fit.residual <= doubtful * world.across) return fit;

  const double ratio = tracker.along / world.along;
  const std::string message = fmt::format(
      "{}: the calibration misses this pair by {:.3g} m, and all by {:.3g} m in the root mean "
      "square; {}",
      pairs.places[fit.worst], fit.largest_residual, fit.residual,
      std::abs(std::log(ratio)) > 0.5
          ? fmt::format("the tracker's points are {:.3g} times as far apart, so set tracker.scale",
                        ratio)
          : "check the order of the pairs, and that the tracker's axes are right-handed");
  if (too_large) throw InputError(message);
  warnings.push_back(message);
  return fit;
}

}  // namespace lissom::kinds::splines
