#include "kinds/manipulation/agent/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "config/parse.hpp"
#include "config/resolve.hpp"
#include "kinds/manipulation/agent/stage_task.hpp"
#include "kinds/manipulation/goal.hpp"

namespace lissom::kinds::tasks {
namespace {

using config::Key;
using config::Node;
using config::Value;
using manipulation::Task;

/// These bound the time that an answer can cost.
constexpr std::size_t most_terms = 16;
constexpr int most_points = 1000;
/// How far from a rod's centre line a marker may lie [pixels].
constexpr double marker_reach = 24;

Key& member(Key& key, std::string_view name) {
  return *std::ranges::find(key.children, name, &Key::name);
}

Key below(const char* name, Index count) {
  return config::integer(name, "").at_least(0).at_most(static_cast<double>(count - 1));
}

/// JSON is YAML. No key of an answer names a file.
Node checked(const std::string& answer, const Key& key) {
  const config::Location where{std::make_shared<config::Source>(config::Source{"answer", {}}), 0};
  return config::resolve(config::parse_value(answer, where), key, "", config::Extent::whole);
}

void fill_in_shape(Node& term, const std::vector<std::vector<Vec3<double>>>& shapes) {
  Node* const to = term.find("to");
  if (to == nullptr || to->find("shape") == nullptr) return;
  Node points = Node::make(Node::Form::list, to->where);
  for (const auto& [x, y, z] : shapes[Value(*to)["shape"].integer()]) {
    points.items.push_back(Node::make(Node::Form::list, to->where));
    points.items.back().items = {Node::real(x, to->where), Node::real(y, to->where),
                                 Node::real(z, to->where)};
  }
  to->set("points", std::move(points));
}

int marked_vertex(const Value& pixel, const Shown& shown) {
  const std::vector<Value> at = pixel.items();
  const auto miss = [&](const Vec3<double>& position) {
    const auto seen = shown.camera.project(position);
    return seen ? std::hypot(seen->u - at[0].real(), seen->v - at[1].real()) : HUGE_VAL;
  };
  const std::vector<Vec3<double>>& positions = shown.state.rods.positions;
  const auto nearest = std::ranges::min_element(positions, {}, miss);
  if (miss(*nearest) > marker_reach) {
    pixel.fail(fmt::format("{} is {:.0f} pixels from the nearest rod; expected a pixel on a rod",
                           pixel.path(), miss(*nearest)));
  }
  return static_cast<int>(nearest - positions.begin());
}

int vertex_along(const rod::Model& rods, const rod::Rod& rod, double share) {
  std::vector<double> lengths{0};
  lengths.reserve(rod.edges() + 1);
  for (int e = 0; e < rod.edges(); ++e) {
    lengths.push_back(lengths.back() + rods.edges[rod.first_edge + e].length);
  }
  const auto miss = [&](double length) { return std::abs(length - share * lengths.back()); };
  const auto nearest = std::ranges::min_element(lengths, {}, miss) - lengths.begin();
  return rod.first_vertex + static_cast<int>(nearest) % rod.vertices;
}

std::string bounds_of(const config::Range& range) {
  return (std::isfinite(range.low) ? fmt::format(R"(,"minimum":{})", range.low) : "") +
         (std::isfinite(range.high) ? fmt::format(R"(,"maximum":{})", range.high) : "");
}

std::string object_schema(const Key& key) {
  std::vector<std::string> members;
  std::vector<std::string> required;
  for (const Key& child : key.children) {
    members.push_back(fmt::format(R"("{}":{})", child.name, schema_of(child)));
    if (!child.is_optional && child.fallback.is_null()) required.push_back('"' + child.name + '"');
  }
  return fmt::format(
      R"({{"type":"object","properties":{{{}}},"required":[{}],"additionalProperties":false}})",
      join(members, ","), join(required, ","));
}

}  // namespace

std::vector<std::vector<Vec3<double>>> shapes_of(const Task& task) {
  std::vector<std::vector<Vec3<double>>> shapes;
  for (const manipulation::Term& term : task.reward.terms) {
    if (!term.measure.to.points.empty()) shapes.push_back(term.measure.to.points);
  }
  return shapes;
}

Key stages_answer(const Task& task) {
  using namespace config;
  Key reward = reward_key();
  Key terms = member(reward, "terms");
  terms.length = most_terms;
  Key& term = terms.children.front();
  std::erase_if(term.children, [](const Key& key) { return key.name == "only"; });
  if (const Index shapes = std::ssize(shapes_of(task)); shapes > 0) {
    member(term, "to").children.push_back(below("shape", shapes).optional());
  }
  const Key steps = integer("steps", "").at_least(1).at_most(longest_written_stage(task));
  return map("answer", "", {list_of(map("stages", "", {text("about", ""), steps, terms}))});
}

Key grasps_answer(const Task& task, GraspMode mode, int candidates) {
  using namespace config;
  Keys grasp{below("gripper", std::ssize(task.grippers))};
  if (mode == GraspMode::candidate) {
    grasp.push_back(below("candidate", candidates));
  } else if (mode == GraspMode::coefficient) {
    grasp.push_back(below("rod", std::ssize(task.model.rods.rods)));
    grasp.push_back(real("at", "1", "").at_least(0).at_most(1));
  } else {
    grasp.push_back(vector3("pixel", "", ""));
    grasp.back().length = 2;
  }
  Key grasps = list_of(map("grasps", "", grasp));
  grasps.length = task.grippers.size();
  return map("answer", "", {grasps});
}

std::string schema_of(const Key& key) {
  switch (key.type) {
    case Key::Type::real: return R"({"type":"number")" + bounds_of(key.range) + '}';
    case Key::Type::integer: return R"({"type":"integer")" + bounds_of(key.range) + '}';
    case Key::Type::flag: return R"({"type":"boolean"})";
    case Key::Type::choice: return R"({"enum":[")" + join(key.words, R"(",")") + R"("]})";
    case Key::Type::list:
      // A small model would otherwise repeat an item until its tokens run out.
      return fmt::format(R"({{"type":"array","minItems":1,{}"items":{}}})",
                         key.length > 0 ? fmt::format(R"("maxItems":{},)", key.length) : "",
                         schema_of(key.children.front()));
    case Key::Type::tuple:
      return fmt::format(R"({{"type":"array","minItems":{0},"maxItems":{0},"items":{1}}})",
                         key.length, schema_of(key.children.front()));
    case Key::Type::map: return object_schema(key);
    default: return R"({"type":"string","maxLength":200})";
  }
}

std::vector<Stage> read_stages(const std::string& answer, const Task& task) {
  Node root = checked(answer, stages_answer(task));
  const auto shapes = shapes_of(task);
  for (Node& stage : root.member("stages").items) {
    for (Node& term : stage.member("terms").items) fill_in_shape(term, shapes);
    // Such a reward is positive, so breaking a rule, after which nothing is earned, never pays.
    stage.set("offset", Node::real(0, stage.where));
    stage.set("exponential", Node::make(Node::Form::plain, stage.where, "true"));
  }
  std::vector<Stage> stages;
  for (const Value& item : Value(root)["stages"].items()) {
    if (item["terms"].items().size() > most_terms) {
      item["terms"].refuse(fmt::format("at most {} terms", most_terms));
    }
    Stage& stage = stages.emplace_back();
    stage.about = item["about"].text();
    stage.steps = static_cast<int>(item["steps"].integer());
    stage.reward = read_reward(item, task.model, static_cast<int>(task.grippers.size()));
    if (std::ranges::any_of(stage.reward.terms, [](const manipulation::Term& term) {
          const manipulation::Measure& m = term.measure;
          return m.of.count() + m.to.count() - m.of.vertices - m.to.vertices > most_points;
        })) {
      item["terms"].refuse(
          fmt::format("terms with at most {} points that are not vertices", most_points));
    }
  }
  if (stages.empty()) Value(root)["stages"].refuse("at least one stage");
  return stages;
}

Grasps read_grasps(const std::string& answer, const Task& task, GraspMode mode,
                   const Shown& shown) {
  const Node root =
      checked(answer, grasps_answer(task, mode, static_cast<int>(shown.candidates.size())));
  const Value items = Value(root)["grasps"];
  if (items.items().empty()) items.refuse("at least one grasp");
  Grasps grasps(task.grippers.size(), no_grasp);
  const rod::Model& rods = task.model.rods;
  for (const Value& item : items.items()) {
    int& vertex = grasps[item["gripper"].integer()];
    if (vertex != no_grasp) item["gripper"].refuse("a gripper that has no other grasp");
    if (mode == GraspMode::candidate) {
      vertex = shown.candidates[item["candidate"].integer()];
    } else if (mode == GraspMode::coefficient) {
      vertex = vertex_along(rods, rods.rods[item["rod"].integer()], item["at"].real());
    } else {
      vertex = marked_vertex(item["pixel"], shown);
    }
  }
  if (const auto why = why_not(task, shown.state, grasps)) items.fail(*why);
  return grasps;
}

}  // namespace lissom::kinds::tasks
