#include "kinds/manipulation/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "geometry/curve.hpp"
#include "scene/vectors.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Value;
using manipulation::Measure;
using manipulation::Quantity;
using manipulation::Things;

/// What a quantity is taken of.
enum class Need : unsigned char {
  nothing,
  points,
  one_point,
  line,
  line_or_nothing,
  rod,
  rod_or_nothing,
  fixed_line,
  solids,
  anything,
};

struct Form {
  std::string_view name;
  Quantity quantity;
  Need of;
  Need to;
  /// Which of planar, axis and radius it takes.
  std::string_view options;
};

constexpr std::array<Form, 22> forms{{
    {"distance", Quantity::distance, Need::points, Need::points, "planar"},
    {"curve_distance", Quantity::curve_distance, Need::points, Need::line, "planar"},
    {"matched_distance", Quantity::matched_distance, Need::points, Need::points, "planar"},
    {"chamfer", Quantity::chamfer, Need::points, Need::points, "planar"},
    {"aligned_chamfer", Quantity::aligned_chamfer, Need::line, Need::fixed_line, "planar"},
    {"aligned_rms", Quantity::aligned_rms, Need::line, Need::fixed_line, "planar"},
    {"position", Quantity::position, Need::points, Need::nothing, "axis"},
    {"nearest_height", Quantity::nearest_height, Need::points, Need::points, "planar"},
    {"sweep", Quantity::sweep, Need::line, Need::points, ""},
    {"winding", Quantity::winding, Need::line, Need::points, ""},
    {"turning", Quantity::turning, Need::line, Need::line_or_nothing, ""},
    {"stretch", Quantity::stretch, Need::rod, Need::nothing, ""},
    {"average_crossings", Quantity::average_crossings, Need::rod, Need::nothing, "radius"},
    {"crowding", Quantity::crowding, Need::rod, Need::nothing, "radius"},
    {"spread", Quantity::spread, Need::line, Need::nothing, ""},
    {"surface_distance", Quantity::surface_distance, Need::points, Need::solids, ""},
    {"gap", Quantity::gap, Need::anything, Need::anything, ""},
    {"linking", Quantity::linking, Need::line, Need::line, ""},
    {"knot_determinant", Quantity::knot_determinant, Need::rod, Need::nothing, ""},
    {"crossings", Quantity::crossings, Need::line, Need::line_or_nothing, ""},
    {"threadings", Quantity::threadings, Need::line, Need::one_point, "axis radius"},
    {"passages", Quantity::passages, Need::rod, Need::rod_or_nothing, ""},
}};

config::Key things_key(std::string name, std::string about) {
  using namespace config;
  Key run = vector3("vertices", "", "Only these of the rod: the first and the last.").optional();
  run.length = 2;
  run.children = {integer("vertices", "")};
  const auto numbers = [](const char* key, const char* meaning) {
    return list_of(integer(key, meaning).at_least(0)).optional();
  };
  return map(
      std::move(name), std::move(about),
      {integer("rod", "Its vertices. Counted from 0, which vertex and vertices imply.")
           .at_least(0)
           .optional(),
       integer("vertex", "Only this one of the rod. The last is also -1.").optional().alternative(),
       run.alternative(), numbers("bodies", "Their centres."),
       vector3("anchor", "m", "In place of one body's centre: its point that starts here.")
           .optional(),
       numbers("soft_bodies", "Their centres."), numbers("grippers", "Between their fingers."),
       vector3("point", "m", "A fixed one.").optional(),
       list_of(vector3("points", "m", "Fixed ones.")).optional(),
       integer("samples", "In place of points: this many, evenly along the line through them.")
           .at_least(2)
           .at_most(10000)
           .optional(),
       flag("floor", "For gap and surface_distance.").optional()});
}

int read_number(const Value& number, std::size_t count, std::string_view what) {
  if (number.integer() >= static_cast<Index>(count)) {
    number.refuse(fmt::format("less than {}, the number of {} in the task", count, what));
  }
  return static_cast<int>(number.integer());
}

std::vector<int> read_numbers(const Value& key, std::string_view name, std::size_t count) {
  if (!key.has(name)) return {};
  const std::vector<Value> items = key[name].items();
  std::vector<int> numbers(items.size());
  std::ranges::transform(items, numbers.begin(),
                         [&](const Value& item) { return read_number(item, count, name); });
  return numbers;
}

void read_run(const Value& key, const rod::Model& rods, Things& things) {
  const rod::Rod& rod =
      rods.rods[key.has("rod") ? read_number(key["rod"], rods.rods.size(), "rods") : 0];
  const auto read_vertex = [&](const Value& vertex) {
    if (vertex.integer() < -rod.vertices || vertex.integer() >= rod.vertices) {
      vertex.refuse(fmt::format("a vertex of the rod, from 0 to {}", rod.vertices - 1));
    }
    return static_cast<int>(vertex.integer() + rod.vertices) % rod.vertices;
  };
  int first = 0, last = rod.vertices - 1;
  if (key.has("vertex")) first = last = read_vertex(key["vertex"]);
  if (key.has("vertices")) {
    const std::vector<Value> ends = key["vertices"].items();
    first = read_vertex(ends[0]);
    last = read_vertex(ends[1]);
    if (last < first) ends[1].refuse(fmt::format("a vertex that is not before {}", first));
  }
  things.first_vertex = rod.first_vertex + first;
  things.vertices = last - first + 1;
  things.closed = rod.closed && things.vertices == rod.vertices;
}

void resample(const Value& key, int count, std::vector<Vec3<double>>& points) {
  const geometry::Curve curve(points, false);
  if (!(curve.length() > 0) || !std::isfinite(curve.length())) {
    key.fail(fmt::format("{}.points must make a line of some finite length", key.path()));
  }
  points.resize(count);
  for (int k = 0; k < count; ++k) points[k] = curve.at(curve.length() * k / (count - 1));
}

Things read_things(const Value& key, const coupled::Model& model, int grippers) {
  Things things;
  if (key.has("rod") || key.has("vertex") || key.has("vertices")) read_run(key, model.rods, things);
  things.bodies = read_numbers(key, "bodies", model.rigid.bodies.size());
  things.soft_bodies = read_numbers(key, "soft_bodies", model.mpm.bodies.size());
  things.grippers = read_numbers(key, "grippers", grippers);
  if (key.has("anchor")) {
    if (things.bodies.size() != 1) key["anchor"].fail(key["anchor"].path() + " is for one body");
    things.anchor =
        model.rigid.start.bodies[things.bodies.front()].to_body(scene::read_vector(key["anchor"]));
  }
  if (key.has("point")) things.points.push_back(scene::read_vector(key["point"]));
  if (key.has("points")) {
    for (const Value& point : key["points"].items()) {
      things.points.push_back(scene::read_vector(point));
    }
  }
  if (key.has("samples")) {
    if (things.points.size() < 2) key["samples"].fail(key["samples"].path() + " is for points");
    resample(key, static_cast<int>(key["samples"].integer()), things.points);
  }
  things.floor = key.has("floor") && key["floor"].flag();
  if (things.floor && !model.rigid.floor) key["floor"].refuse("false, since the task has no floor");
  things.closed = things.closed && things.count() == things.vertices;
  return things;
}

/// What the things would have to be, or nothing if they will do.
std::string_view lack_of(const Things& things, Need need) {
  const int count = things.count();
  const auto unless = [](bool is_met, std::string_view lack) { return is_met ? "" : lack; };
  if (need == Need::anything) return unless(count > 0 || things.floor, "at least one thing");
  if (need == Need::solids) {
    const auto solids = static_cast<int>(things.bodies.size() + things.grippers.size());
    return unless(solids == count && (count > 0 || things.floor),
                  "only bodies, grippers or the floor");
  }
  if (things.floor) return "points, which the floor is not";
  switch (need) {
    case Need::one_point: return unless(count == 1, "one point or one body");
    case Need::line:
    case Need::line_or_nothing: return unless(count >= 2, "at least two points");
    case Need::rod:
    case Need::rod_or_nothing:
      return unless(count >= 2 && count == things.vertices, "only vertices, and at least two");
    case Need::fixed_line:
      return unless(count >= 2 && count == std::ssize(things.points),
                    "only points, and at least two");
    default: return unless(count > 0, "at least one point");
  }
}

Things read_operand(const Value& item, std::string_view name, const Form& form, Need need,
                    const coupled::Model& model, int grippers) {
  if (!item.has(name)) {
    if (need == Need::nothing || need == Need::line_or_nothing || need == Need::rod_or_nothing) {
      return {};
    }
    item.fail(fmt::format("missing key {}.{}, which {} needs", item.path(), name, form.name));
  }
  const Value key = item[name];
  if (need == Need::nothing) key.fail(fmt::format("{} means nothing to {}", key.path(), form.name));
  Things things = read_things(key, model, grippers);
  if (const std::string_view lack = lack_of(things, need); !lack.empty()) {
    key.fail(fmt::format("for {}, {} must name {}", form.name, key.path(), lack));
  }
  return things;
}

/// Gives `to` as many points as `of` has.
void match_counts(const Value& item, Measure& measure) {
  const int count = measure.of.count();
  if (measure.to.count() == count) return;
  if (count < 2 || measure.to.count() < 2 || measure.to.count() != std::ssize(measure.to.points)) {
    item["to"].fail(fmt::format("{} names {} points; expected {}, or a line of fixed ones",
                                item["to"].path(), measure.to.count(), count));
  }
  resample(item["to"], count, measure.to.points);
}

/// A torus gives both. Otherwise a ring has no default.
void read_ring(const Value& item, const coupled::Model& model, Measure& measure) {
  if (!measure.to.bodies.empty()) {
    const auto& field = model.rigid.bodies[measure.to.bodies.front()].field;
    const geometry::Rotation<double>& turn =
        model.rigid.start.bodies[measure.to.bodies[0]].rotation;
    measure.axis = item.has("axis") ? turn.undo(measure.axis) : field.frame.z;
    if (field.form == geometry::DistanceField<double>::Form::torus) {
      if (!item.has("radius")) measure.radius = field.radius;
      return;
    }
  }
  if (!item.has("axis") || !item.has("radius")) {
    item.fail(item.path() + " needs the axis and the radius of its ring, which is no torus");
  }
}

}  // namespace

config::Keys measure_keys(bool for_reward) {
  using namespace config;
  std::vector<std::string> names;
  for (const Form& form : forms) {
    if (!for_reward || form.quantity < Quantity::spread) names.emplace_back(form.name);
  }
  return {choice(for_reward ? "term" : "test", names, "What is measured."),
          things_key("of", "The things that it is measured of."),
          things_key("to", "The things that they are compared with.").optional(),
          flag("planar", "Whether distances leave heights out.").optional(),
          vector3("axis", "1", "Along which a position is taken (otherwise z), or across a ring.")
              .optional(),
          real("radius", "m", "Of crowding or a ring, or what softens average_crossings.")
              .above(0)
              .optional(),
          flag("absolute", "Whether the values lose their signs.").optional()};
}

Measure read_measure(const Value& item, const coupled::Model& model, int grippers) {
  const Form& form =
      *std::ranges::find(forms, item[item.has("term") ? "term" : "test"].text(), &Form::name);
  for (const std::string_view option : {"planar", "axis", "radius"}) {
    if (item.has(option) && form.options.find(option) == std::string_view::npos) {
      item[option].fail(fmt::format("{} means nothing to {}", item[option].path(), form.name));
    }
  }
  if (form.options == "radius" && !item.has("radius")) {
    item.fail(fmt::format("missing key {}.radius, which {} needs", item.path(), form.name));
  }
  Measure measure{.quantity = form.quantity,
                  .of = read_operand(item, "of", form, form.of, model, grippers),
                  .to = read_operand(item, "to", form, form.to, model, grippers),
                  .planar = item.has("planar") && item["planar"].flag(),
                  .absolute = item.has("absolute") && item["absolute"].flag()};
  if (item.has("axis")) measure.axis = scene::read_direction(item["axis"]);
  if (item.has("radius")) measure.radius = item["radius"].real();
  if (form.quantity == Quantity::matched_distance || form.to == Need::fixed_line) {
    match_counts(item, measure);
  }
  if (form.quantity == Quantity::threadings) read_ring(item, model, measure);
  return measure;
}

}  // namespace lissom::kinds::tasks
