#include "studies/multicopter/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "studies/multicopter/clearance.hpp"

namespace lissom::multicopter {
namespace {

/// [m] A drone is lost beyond this distance from its goal, or twice the first if that is more.
constexpr double most_error = 20;
constexpr std::array all_errors{&Errors::position, &Errors::velocity, &Errors::attitude,
                                &Errors::shape};

std::optional<std::string> damage(const Design& design, double max_tilt, Nodes nodes) {
  if (!std::ranges::all_of(nodes, is_finite<double>))
    return "its motion is no longer finite, which more substeps may prevent";
  const geometry::ElementMesh& mesh = *design.body.mesh;
  for (std::size_t e = 0; e < mesh.elements.size(); ++e) {
    const auto [a, b, c, d] = mesh.elements[e];
    const Point area = cross(nodes[b] - nodes[a], nodes[c] - nodes[a]);
    if ((d < 0 ? area.z : dot(area, nodes[d] - nodes[a])) <= 0) {
      return fmt::format("element {} is inverted", e);
    }
  }
  const Point up = design.central.frame(nodes, mesh.dimensions).to_world(design.up());
  if (dot(up, design.up()) >= std::cos(max_tilt)) return std::nullopt;
  return fmt::format("it has tilted by more than {:.3g} rad", max_tilt);
}

Errors errors_from(const Design& design, const Goal& goal, double time, const Reading& truth) {
  Errors errors{norm(goal.counted(truth.value.position - goal.position_at(time), design.up())),
                norm(goal.counted(truth.rate.position - goal.velocity, design.up()))};
  for (std::size_t i = 0; i < goal.angles.size(); ++i) {
    const double angle = truth.value.angles[i];
    double& error = i < design.sensors.size() ? errors.shape : errors.attitude;
    error = std::max(error, std::abs(angle - goal.angles[i].value_or(angle)));
  }
  return errors;
}

void measure_passage(const Passage& passage, const Point& error, Nodes nodes,
                     Score::Totals& totals) {
  const auto [tail, head] = span_of(nodes, passage.along);
  const auto [left, right] = span_of(nodes, passage.across);
  if (head >= passage.from && tail <= passage.to)
    totals.width = std::max(totals.width, right - left);
  totals.drift = std::max(totals.drift, std::abs(component(error, passage.across)));
  totals.passed = tail > passage.to ? 1 : 0;
}

}  // namespace

std::pair<double, double> span_of(Nodes nodes, Index axis) {
  const auto along = [&](const Point& node) { return component(node, axis); };
  const auto [low, high] = std::ranges::minmax(nodes, {}, along);
  return {along(low), along(high)};
}

std::optional<std::string> Score::add(const Design& design, const Course& course, Index step,
                                      double period, const Reading& truth, Nodes nodes) {
  if (auto reason = damage(design, course.max_tilt, nodes)) return reason;
  if (!course.obstacles.empty()) {
    totals.clearance = clearance(course.surface, nodes, course.obstacles);
    totals.min_clearance = std::min(totals.min_clearance, totals.clearance);
    if (totals.clearance <= 0) return "it touches an obstacle";
  }
  if (!course.goals.empty()) {
    const double time = static_cast<double>(step) * period;
    const std::size_t g = goal_at(course.goals, time);
    const Goal& goal = course.goals[g];
    const bool is_new = step == 0 || g != goal_at(course.goals, time - period);
    if (is_new && step > 0) totals.worst = worst_errors();
    if (is_new) recent.clear();
    if (std::ssize(recent) >= std::max(1LL, std::llround(1 / period))) recent.erase(recent.begin());
    recent.push_back(errors_from(design, goal, time, truth));
    totals.error = recent.back().position;
    totals.max_error = std::max(totals.max_error, totals.error);
    if (is_new) totals.first_error = totals.error;
    if (totals.error > std::max(most_error, 2 * totals.first_error)) {
      return fmt::format("it is {:.3g} m from its goal", totals.error);
    }
    if (course.passage) {
      measure_passage(*course.passage, truth.value.position - goal.position_at(time), nodes,
                      totals);
    }
  }
  totals.steps = step;
  return std::nullopt;
}

Errors Score::final_errors() const {
  Errors mean;
  for (const auto member : all_errors) {
    for (const Errors& errors : recent) mean.*member += errors.*member;
    mean.*member /= static_cast<double>(recent.size());
  }
  return mean;
}

Errors Score::worst_errors() const {
  Errors worst = final_errors();
  for (const auto member : all_errors)
    worst.*member = std::max(worst.*member, totals.worst.*member);
  return worst;
}

}  // namespace lissom::multicopter
