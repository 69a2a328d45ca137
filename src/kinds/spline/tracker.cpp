#include "kinds/spline/tracker.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "formats/csv.hpp"
#include "scene/rod_places.hpp"

namespace lissom::kinds::splines {
namespace {

using config::Value;

void add_sample(const Columns& columns, std::span<const double> row, const std::string& place,
                double duration, Tracker& tracker) {
  const bool is_first = tracker.samples.empty();
  if (is_first && tracker.starts_at_first) tracker.converter.time_origin = row[0];
  const Sample sample = tracker.converter.sample(columns, row, place);
  if (is_first) {
    tracker.require_use(columns, sample, duration, place);
    tracker.has_attitudes = columns.has_attitudes();
  } else {
    tracker.converter.require_order(tracker.samples.back(), sample, place);
  }
  tracker.samples.push_back(sample);
}

void read_file(const Value& key, double duration, Tracker& tracker) {
  const std::string name = key.file().string();
  const formats::TableColumns found = formats::find_columns(key.file(), Columns::known());
  const Columns columns(found.named, found.width, name);
  const formats::NumberTable table = formats::read_numbers(key.file(), columns.names());
  const std::size_t width = columns.names().size();
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    add_sample(columns, std::span(table.values).subspan(row * width, width),
               fmt::format("{}:{}", name, table.lines[row]), duration, tracker);
  }
}

void read_list(const Value& key, double duration, Tracker& tracker) {
  std::size_t width = 0;
  for (const Value& item : key.items()) {
    std::vector<double> row;
    for (const Value& number : item.items()) row.push_back(number.real());
    if (row.size() != 4 && row.size() != 7) item.refuse("[t, x, y, z] or [t, x, y, z, rx, ry, rz]");
    if (width == 0) width = row.size();
    if (row.size() != width) item.refuse(fmt::format("{} numbers, as the first has", width));
    std::vector<std::string> names{"t", "x", "y", "z", "rx", "ry", "rz"};
    names.resize(width);
    const std::string place = fmt::format("{}: {}", item.node().where.text(), item.path());
    add_sample(Columns(names, width, place), row, place, duration, tracker);
  }
}

}  // namespace

void Tracker::require_use(const Columns& columns, const Sample& first, double duration,
                          const std::string& place) const {
  if (!columns.has_attitudes() && (turning_stiffness.value_or(0) > 0 || turning_damping > 0)) {
    throw InputError(place +
                     ": the samples have no attitudes, which tracker.turning_stiffness and "
                     "turning_damping need; add rx, ry, rz or qw, qx, qy, qz");
  }
  if (duration > 0 && first.time > duration && (is_live || first.time > 1e3 * duration)) {
    throw InputError(
        fmt::format("{}: the first sample is at {:.15g} s, after the run ends at {:g} s; set "
                    "tracker.time_origin: first",
                    place, first.time, duration));
  }
}

config::Key tracker_key() {
  using namespace config;
  const auto amount = [](const char* name, const char* unit, const char* about) {
    return real(name, unit, about).at_least(0);
  };
  Key at = scene::at_key().or_default("1");
  at.about = "Where the spring is clipped on, as a share of the length from the root.";
  return map("tracker", "A stylus that pulls one rod through a spring, and turns it too.",
             {scene::rod_number_key().or_default("0"), at,
              amount("stiffness", "N/m", "Of the spring: the load over the lag that you accept."),
              amount("damping", "N s/m", "On the relative velocity.").or_default("0"),
              amount("turning_stiffness", "N m/rad",
                     "For samples with attitudes. Otherwise 100 EI / length.")
                  .optional(),
              amount("turning_damping", "N m s/rad", "On the relative spin.").or_default("0"),
              amount("clip", "s", "When it is clipped on. Otherwise at the first sample.")
                  .optional(),
              real("release", "s", "When it lets go. Otherwise never.").above(0).optional(),
              file(
                  "file",
                  "Samples as a table with t, x, y, z, and perhaps clip, and rx, ry, rz or qw, qx, "
                  "qy, qz.")
                  .alternative(),
              list_of(list_of(real("samples", "s, m, rad",
                                   "Rows [t, x, y, z] or [t, x, y, z, rx, ry, rz].")))
                  .alternative(),
              flag("live", "Reads samples from standard input, and prints a line for each frame.")
                  .alternative(),
              choice("interpolation", {"linear", "minimum_jerk"},
                     "Between samples. minimum_jerk comes to rest at each.")
                  .or_default("linear"),
              real("time_origin", "s", "The samples' time at which the run begins.")
                  .or_word("first")
                  .or_default("0"),
              real("scale", "1", "Multiplies the tracker's coordinates: 0.001 for millimetres.")
                  .above(0)
                  .or_default("1"),
              calibration_key()})
      .optional();
}

Tracker read_tracker(const Value& key, int rods, double duration,
                     std::vector<std::string>& warnings) {
  Tracker tracker;
  if (key["rod"].integer() >= rods) key["rod"].refuse(fmt::format("a rod from 0 to {}", rods - 1));
  tracker.rod = static_cast<int>(key["rod"].integer());
  tracker.share = key["at"].real();
  tracker.stiffness = key["stiffness"].real();
  tracker.damping = key["damping"].real();
  if (key.has("turning_stiffness")) tracker.turning_stiffness = key["turning_stiffness"].real();
  tracker.turning_damping = key["turning_damping"].real();
  if (key.has("clip")) tracker.clip = key["clip"].real();
  if (key.has("release")) tracker.release = key["release"].real();
  if (tracker.release <= tracker.clip.value_or(0)) {
    key["release"].refuse(fmt::format("a time after {:g} s", tracker.clip.value_or(0)));
  }
  if (key["interpolation"].is("minimum_jerk")) tracker.interpolation = Interpolation::minimum_jerk;
  tracker.starts_at_first = key["time_origin"].is("first");
  if (!tracker.starts_at_first) tracker.converter.time_origin = key["time_origin"].real();
  tracker.converter.scale = key["scale"].real();
  if (key.has("calibration")) {
    tracker.calibration = read_calibration(key["calibration"], tracker.converter.scale, warnings);
    tracker.converter.world_from_tracker = tracker.calibration->world_from_tracker;
  }
  tracker.is_live = key.has("live") && key["live"].flag();
  if (tracker.is_live) return tracker;
  if (key.has("file")) read_file(key["file"], duration, tracker);
  if (key.has("samples")) read_list(key["samples"], duration, tracker);
  if (tracker.samples.empty()) {
    key.fail(
        "tracker has no samples; expected tracker.file, tracker.samples or tracker.live: true");
  }
  if (const double first = tracker.clip.value_or(tracker.samples.front().time);
      duration > 0 && first >= std::min(duration, tracker.release)) {
    warnings.push_back(fmt::format(
        "the tracker is never clipped on, since that would be at {:g} s; see tracker.time_origin",
        first));
  }
  return tracker;
}

}  // namespace lissom::kinds::splines
