#include "scene/path_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "formats/csv.hpp"
#include "scene/motion.hpp"
#include "scene/values.hpp"
#include "scene/vectors.hpp"

namespace lissom::scene {
namespace {

using config::Value;

/// A waypoint as it was written, and where: "a.yaml:7: grippers.0.motion.waypoints.2".
struct Row {
  std::vector<double> numbers;
  std::string place;
};

std::vector<Row> rows_of_list(const Value& list) {
  std::vector<Row> rows;
  for (const Value& item : list.items()) {
    Row& row = rows.emplace_back();
    for (const Value& number : item.items()) row.numbers.push_back(number.real());
    row.place = fmt::format("{}: {}", item.node().where.text(), item.path());
    if (row.numbers.size() != 4 && row.numbers.size() != 7) {
      item.refuse("[t, x, y, z] or [t, x, y, z, rx, ry, rz]");
    }
    if (row.numbers.size() != rows.front().numbers.size()) {
      item.refuse(fmt::format("{} numbers, as the first has", rows.front().numbers.size()));
    }
  }
  if (rows.empty()) list.refuse("at least one waypoint");
  return rows;
}

std::vector<Row> rows_of_file(const Value& file) {
  std::vector<std::string> names{"t", "x", "y", "z", "rx", "ry", "rz"};
  const formats::TableColumns columns = formats::find_columns(file.file(), names);
  const auto is_turn = [](const std::string& name) { return name.front() == 'r'; };
  if (columns.named.empty() ? columns.width < 7 : std::ranges::none_of(columns.named, is_turn)) {
    names.resize(4);
  }
  const formats::NumberTable table = formats::read_numbers(file.file(), names);
  std::vector<Row> rows;
  for (auto next = table.values.begin(); const Index line : table.lines) {
    rows.push_back({{next, next + std::ssize(names)},
                    fmt::format("{}:{}: the waypoint", file.file().string(), line)});
    next += std::ssize(names);
  }
  if (rows.empty()) file.refuse("a table with at least one waypoint");
  return rows;
}

bool is_relative(const Value& motion) {
  return motion.has("relative") && motion["relative"].flag();
}

std::vector<Waypoint> read_waypoints(const Value& motion, const Origin& origin, bool is_static) {
  const bool relative = is_relative(motion);
  std::vector<Waypoint> points(1);
  double last = -1;
  for (const auto& [n, place] :
       motion.has("file") ? rows_of_file(motion["file"]) : rows_of_list(motion["waypoints"])) {
    const auto refuse = [&, &place = place](const std::string& fault) {
      throw InputError(fmt::format("{} {}", place, fault));
    };
    const Vec3<double> given{n[1], n[2], n[3]};
    const Waypoint point{.time = n[0],
                         .shift = relative ? given : given - origin.position,
                         .turn = n.size() == 7 ? Vec3<double>{n[4], n[5], n[6]} : Vec3<double>{}};
    if (point.time < 0) refuse(fmt::format("has the time {:g} s; expected 0 or more", n[0]));
    if (point.time <= last) {
      refuse(fmt::format("has the time {:g} s; expected one after {:g} s", n[0], last));
    }
    if (is_static && point.time > 1) {
      refuse(
          fmt::format("has the time {:g} s; expected at most 1 s, where mode static ends", n[0]));
    }
    last = point.time;
    if (point.time > 0) {
      points.push_back(point);
    } else if (norm(point.turn) > 0) {
      refuse("is turned at time 0; expected rx, ry and rz to count from the start");
    } else if (relative && norm(point.shift) > origin.slack) {
      refuse("is shifted at time 0; expected 0, 0, 0, since the waypoints are relative");
    } else if (norm(point.shift) > origin.slack) {
      refuse(fmt::format(
          "is at {} at time 0, but the motion starts at {}; start there, begin with a later time, "
          "or give shifts with relative: true",
          point_text(given), point_text(origin.position)));
    }
  }
  return points;
}

}  // namespace

config::Key path_key() {
  using namespace config;
  Key key = motion_key();
  key.about = "From time zero; the shifts of its parts add up. Mode static follows it for 1 s.";
  std::ranges::find(key.children, "pivot", &Key::name)->about =
      "Of spin and swing, at time zero. Otherwise the vertex, or the centre of the body's volume.";
  // Its rotations and its lists of waypoints are two sets of alternatives; a map has one.
  for (Key& member : key.children) member.is_alternative = false;
  key.children.insert(
      key.children.end(),
      {map("oscillate", "A shift of amplitude * sin(2 pi t / period).",
           {vector3("amplitude", "m", "The shift after a quarter of a period."),
            real("period", "s", "Of one stroke there and back.").above(0)})
           .optional(),
       list_of(list_of(real("waypoints", "s, m, rad",
                            "Rows [t, x, y, z], joined by straight legs from the start. In [t, x, "
                            "y, z, rx, ry, rz], each leg also turns by the change of r.")))
           .optional()
           .alternative(),
       file("file", "Waypoints as a CSV table with the columns t, x, y, z, and perhaps rx, ry, rz.")
           .optional()
           .alternative(),
       flag("relative", "Whether waypoints are shifts from the start. Otherwise they are places.")
           .optional(),
       walk_key().optional().alternative()});
  return key;
}

Path read_path(const Value& owner, const Origin& origin, const WalkSetting& setting,
               bool is_static) {
  Path path{
      .start = origin.position, .motion = read_motion(owner, origin.position), .waypoints = {}};
  if (!owner.has("motion")) return path;
  const Value motion = owner["motion"];
  std::vector<Waypoint> points;
  if (motion.has("waypoints") || motion.has("file")) {
    points = read_waypoints(motion, origin, is_static);
  } else if (motion.has("relative")) {
    motion["relative"].fail(motion["relative"].path() + " needs waypoints or a file");
  } else if (motion.has("random_walk")) {
    if (is_static) motion["random_walk"].fail(motion.path() + ".random_walk needs mode dynamic");
    points = draw_walk(motion["random_walk"], origin.position, setting);
    path.is_walk = true;
  }
  const int rotations =
      (motion.has("spin") ? 1 : 0) + (motion.has("swing") ? 1 : 0) +
      (std::ranges::any_of(points, [](const Waypoint& p) { return norm(p.turn) > 0; }) ? 1 : 0);
  if (rotations > 1) {
    motion.fail(motion.path() + " turns twice; expected one of spin, swing and turning waypoints");
  }
  if (motion.has("pivot") && !motion.has("spin") && !motion.has("swing")) {
    motion["pivot"].fail(motion["pivot"].path() + " needs spin or swing");
  }
  path.turns = rotations > 0;
  if (points.size() > 1)
    path.waypoints = std::make_shared<std::vector<Waypoint>>(std::move(points));
  return path;
}

Path path_from(const Value& owner, Path path, const Vec3<double>& start) {
  path.start = start;
  if (!owner.has("motion")) return path;
  const Value motion = owner["motion"];
  if (!motion.has("pivot")) path.motion.pivot = start;
  if ((motion.has("waypoints") || motion.has("file")) && !is_relative(motion)) {
    motion.fail(motion.path() +
                " would take all curves of the file to the same places; give shifts with "
                "relative: true");
  }
  return path;
}

}  // namespace lissom::scene
