#include "kinds/manipulation/agent/first_guess.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <span>

#include "kinds/manipulation/agent/plan.hpp"
#include "scene/rod_places.hpp"

namespace lissom::kinds::tasks {
namespace {

using manipulation::Quantity;
using Planar = std::complex<double>;

/// Of a stage. In the rest, the hands catch up and the rod creeps.
constexpr double moving_share = 0.8;

Planar edge_of(std::span<const Vec3<double>> points, int from) {
  return {points[from + 1].x - points[from].x, points[from + 1].y - points[from].y};
}

double turn_at(std::span<const Vec3<double>> points, int vertex) {
  return std::arg(edge_of(points, vertex) * std::conj(edge_of(points, vertex - 1)));
}

/// By how much the hinge must turn to take the shape's angle once it has sprung back [rad].
double turn_wanted(const rod::Model& rods, const manipulation::Measure& shape, int vertex) {
  const int own = vertex - shape.of.first_vertex;
  if (own < 1 || own > shape.of.vertices - 2) return 0;
  const double lack = turn_at(shape.to.points, own) - turn_at(rods.start.positions, vertex);
  const rod::Rod& rod = rods.rods[scene::rod_of(rods, vertex)];
  const int edge = rod.first_edge + vertex - rod.first_vertex;
  const rod::Section& section = rods.sections[edge];
  const double spring = section.creep > 0 ? section.yield * rods.edges[edge].length : 0;
  return lack + std::clamp(lack, -spring, spring);
}

}  // namespace

std::vector<double> first_guess(const manipulation::Task& task) {
  const std::size_t width = gripper_actions * task.grippers.size();
  std::vector<double> actions(width * task.steps);
  if (task.grippers.size() != 2 || !task.grippers[0].holds_edge || !task.grippers[1].holds_edge) {
    return actions;
  }
  const rod::Model& rods = task.model.rods;
  const std::size_t near = task.grippers[0].vertex < task.grippers[1].vertex ? 0 : 1;
  const int first = task.grippers[near].vertex;
  const int last = task.grippers[1 - near].vertex;
  const int rod = scene::rod_of(rods, first);
  const auto term = std::ranges::find_if(task.reward.terms, [&](const manipulation::Term& one) {
    const manipulation::Measure& m = one.measure;
    return (m.quantity == Quantity::aligned_rms || m.quantity == Quantity::aligned_chamfer) &&
           m.of.vertices == m.of.count() && scene::rod_of(rods, m.of.first_vertex) == rod;
  });
  if (term == task.reward.terms.end() || scene::rod_of(rods, last) != rod) return actions;

  // Of each edge from the first one held to the last, against the first.
  std::vector<double> turns(last - first + 1);
  for (int k = 1; k < std::ssize(turns); ++k) {
    turns[k] = turns[k - 1] + turn_wanted(rods, term->measure, first + k);
  }
  const auto chord = [&](double share) {
    Planar sum;
    for (int k = 0; k < last - first; ++k) {
      sum += edge_of(rods.start.positions, first + k) *
             std::polar(1.0, share * (turns[k] - turns.back() / 2));
    }
    return sum;
  };
  const double moving = std::ceil(moving_share * task.steps);
  for (int step = 0; step < moving; ++step) {
    const Planar change = chord((step + 1) / moving) - chord(step / moving);
    for (std::size_t g = 0; g < 2; ++g) {
      const double half = g == near ? -0.5 : 0.5;
      const std::span<double> own = std::span(actions).subspan(step * width + g * gripper_actions);
      own[0] = half * change.real();
      own[1] = half * change.imag();
      own[5] = half * turns.back() / moving;
    }
  }
  return actions;
}

}  // namespace lissom::kinds::tasks
