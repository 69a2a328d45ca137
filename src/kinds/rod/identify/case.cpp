#include "kinds/rod/identify/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "config/merge.hpp"
#include "job/mode.hpp"
#include "kinds/rod/identify/evidence.hpp"
#include "kinds/rod/outline.hpp"

namespace lissom::kinds::rods {
namespace {

using config::Node;
using config::Value;

/// Without `min` and `max`, an unknown stays within this factor of its start.
constexpr double default_reach = 1000;
/// Each has two lanes in a batch.
constexpr std::size_t most_unknowns = 32;

void set_number(Node& root, const std::string& path, double value) {
  Node* node = &root;
  for (const std::string& name : split(path, '.')) {
    node = node->is_list() ? &node->items.at(std::stoul(name)) : &node->member(name);
  }
  node->text = Node::real(value, node->where).text;
}

void read_times(const Value& config, FitCase& into) {
  const Value identify = config["identify"];
  if (!config.has("time") || !config["time"].has("duration") || !config["output"].has("interval")) {
    identify.fail("identify needs time.duration and output.interval, since it changes the step");
  }
  const Value time = config["time"];
  into.interval = config["output"]["interval"].real();
  if (time.has("dt") && !time["dt"].is("auto")) {
    const double steps = std::ceil(into.interval / time["dt"].real() - 1e-9);
    if (steps * (1 + time["duration"].real() / into.interval) > max_steps) {
      time["dt"].refuse(fmt::format("a step that ends the run in {:g} steps", max_steps));
    }
    into.least_steps_per_frame = std::max<Index>(1, static_cast<Index>(steps));
  }
  into.config = config.node();
  into.config.erase("identify");
  into.config.member("time").set("dt", Node::make(Node::Form::string, time.node().where, "auto"));
  into.frame_intervals = read_schedule(Value(into.config), into.interval).steps;
  set_number(into.config, "time.duration",
             static_cast<double>(into.frame_intervals) * into.interval);
}

Unknown read_unknown(const Value& item, const Value& config, const RodCase& scene) {
  const Value key = item["key"];
  const auto found = std::ranges::find(scene.parameters, key.text(), &Parameter::path);
  if (found == scene.parameters.end()) {
    std::vector<std::string> paths(scene.parameters.size());
    std::ranges::transform(scene.parameters, paths.begin(), &Parameter::path);
    key.refuse(fmt::format(
        "a number that the config gives a material, a section, a body or the floor, such as {}",
        nearest(key.text(), paths)));
  }
  const std::string& path = found->path;
  if (path.find("poisson_ratio") != std::string::npos) {
    key.fail("poisson_ratio cannot be fitted; for a rod, give and fit shear_modulus");
  }
  const Value start(*config::node_at(config.node(), path), path);
  if (!(start.real() > 0)) start.refuse("a first guess above 0, since identify fits it");
  if (!found->has_slope) key.fail(fmt::format("{} has no derivative while its effect is 0", path));
  Unknown unknown{.path = path,
                  .unit = key_at(config::map("", "", rod_keys()), path, key.node().where).unit,
                  .number = static_cast<std::size_t>(found - scene.parameters.begin()),
                  .start = start.real(),
                  .low = item.has("min") ? item["min"].real() : start.real() / default_reach,
                  .high = item.has("max") ? item["max"].real() : start.real() * default_reach};
  const std::string guess = fmt::format("the first guess, {:g}", unknown.start);
  if (unknown.low > unknown.start) item["min"].refuse("at most " + guess);
  if (unknown.high < unknown.start) item["max"].refuse("at least " + guess);
  return unknown;
}

std::vector<Unknown> read_unknowns(const Value& config, const RodCase& scene) {
  const Value list = config["identify"]["parameters"];
  std::vector<Unknown> unknowns;
  for (const Value& item : list.items()) {
    Unknown unknown = read_unknown(item, config, scene);
    if (std::ranges::count(unknowns, unknown.path, &Unknown::path) > 0) {
      item.fail(fmt::format("{} names {} twice", list.path(), unknown.path));
    }
    unknowns.push_back(std::move(unknown));
  }
  if (unknowns.empty() || unknowns.size() > most_unknowns) {
    list.refuse(fmt::format("from 1 to {} of them", most_unknowns));
  }
  return unknowns;
}

}  // namespace

double FitCase::value_of(std::size_t unknown, double logarithm) const {
  return unknowns[unknown].start * std::exp(logarithm);
}

std::unique_ptr<RodCase> FitCase::scene_at(const std::vector<double>& logarithms) const {
  Node changed = config;
  for (std::size_t k = 0; k < logarithms.size(); ++k) {
    set_number(changed, unknowns[k].path, value_of(k, logarithms[k]));
  }
  return read_rod_case(Value(changed), context, true);
}

void FitCase::set_steps_per_frame(Index steps, RodCase& scene) const {
  scene.schedule.dt = interval / static_cast<double>(steps);
  scene.schedule.steps = steps * frame_intervals;
  scene.schedule.every = steps;
  // Sightings fall on any step.
  scene.stride = 1;
}

std::unique_ptr<Case> read_fit_case(const Value& config, const CaseContext& context) {
  const Value identify = config["identify"];
  if (config.has("gradient")) identify.fail("expected either identify or gradient");
  const Node* const method = config::node_at(config.node(), "solver.method");
  if (is_static(config) || (method != nullptr && method->text == "implicit")) {
    identify.fail("identify needs mode dynamic and the explicit method");
  }
  auto result = std::make_unique<FitCase>();
  FitCase& into = *result;
  into.context = context;
  into.tolerance = identify["tolerance"].real();
  into.iterations = identify["iterations"].integer();
  read_times(config, into);
  const std::unique_ptr<RodCase> scene = into.scene_at({});
  into.unknowns = read_unknowns(config, *scene);
  into.evidence = read_evidence(identify, *scene, config["time"]["duration"].real());

  if (into.least_steps_per_frame > 0) into.set_steps_per_frame(into.least_steps_per_frame, *scene);
  outline_size(*scene);
  into.outline = scene->outline;
  into.outline.iterations = into.iterations;
  into.outline.episode = {.dt = into.interval, .steps = into.frame_intervals};
  into.outline.max_batch = 1;
  return result;
}

}  // namespace lissom::kinds::rods
