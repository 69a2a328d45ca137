#include "solvers/implicit_rod/direction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solvers/implicit_rod/hinges.hpp"

namespace lissom::implicit_rod {
namespace {

// Shifts, as shares of a rod's force.
/// Always there, for the modes that nothing resists.
constexpr double least_shift = 1e-7;
/// A rod that needs more is unstable.
constexpr double stable_shift = 1e-4;

/// [rad]
constexpr double most_swing = 0.5;
constexpr double most_turn = 1;

/// By rod, the first of those that links join it to.
std::vector<int> islands_of(const Tables& tables, const Links& links) {
  std::vector<int> first(tables.rods.size());
  std::iota(first.begin(), first.end(), 0);
  const auto root = [&](int rod) {
    while (first[rod] != rod) rod = first[rod] = first[first[rod]];
    return rod;
  };
  for (const auto& [a, b] : links) {
    const int one = root(tables.rod_of[a]);
    const int other = root(tables.rod_of[b]);
    first[std::max(one, other)] = std::min(one, other);
  }
  for (int& each : first) each = first[each];
  return first;
}

/// All but the contacts and the shifts. Returns the right-hand side.
Unknowns assemble(const Tables& tables, const Problem& problem, const Iterate& iterate,
                  std::span<const Stretch> stretches, LinearSystem& system) {
  const rod::State& state = iterate.rods;
  const rod::Model& model = tables.model.rods;
  Unknowns right(model);
  add_hinges(tables, problem, state, system, right);
  for (int v = 0; v < model.vertices(); ++v) {
    const Spring<Vector>& spring = problem.move_springs[v];
    right.add_move(v, problem.forces[v] + spring.stiffness * (spring.end - state.positions[v]));
    system.add_diagonal(v, spring.stiffness, 0);
  }
  for (int e = 0; e < std::ssize(model.edges); ++e) {
    const Spring<double>& spring = problem.turn_springs[e];
    add_edge(model, state, e, stretches[e], system, right);
    right.turn(model.edges[e].from) += spring.stiffness * (spring.end - iterate.turned[e]);
    system.add_diagonal(model.edges[e].from, 0, spring.stiffness);
  }
  for (const rod::Rod& rod : model.rods) {
    // No edge begins at the end of an open rod.
    if (!rod.closed) system.add_diagonal(rod.first_vertex + rod.vertices - 1, 0, 1);
  }
  return right;
}

Unknowns shift_times(const Tables& tables, const rod::State& state, const Unknowns& step) {
  const rod::Model& model = tables.model.rods;
  Unknowns product(model);
  for (int e = 0; e < std::ssize(model.edges); ++e) {
    add_shift_times(model, state, e, tables.rods[tables.rod_of[model.edges[e].from]].length, step,
                    product);
  }
  return product;
}

/// By rod, without the tensions.
std::vector<double> dots(const Tables& tables, const Unknowns& a, const Unknowns& b) {
  std::vector<double> sums(tables.rods.size());
  for (std::size_t i = 0; i < 4 * tables.rod_of.size(); ++i) {
    sums[tables.rod_of[i / 4]] += a.values[i] * b.values[i];
  }
  return sums;
}

void set_move(Unknowns& unknowns, int vertex, const Vector& move) {
  unknowns.add_move(vertex, -unknowns.move(vertex));
  unknowns.add_move(vertex, move);
}

/// Raises the shifts of the rods that are joined to a negative mode. Returns whether there are any.
bool stiffen(const Tables& tables, std::span<const int> negative, const Links& links,
             std::span<const double> last_shifts, std::span<RodScales> scales,
             std::vector<bool>& unstable) {
  const std::vector<int> islands = islands_of(tables, links);
  std::vector<int> modes(scales.size(), negative.empty() ? 1 : 0);
  std::vector<bool> torqued(scales.size());
  for (std::size_t v = 0; v < negative.size(); ++v) modes[islands[tables.rod_of[v]]] += negative[v];
  for (std::size_t r = 0; r < scales.size(); ++r) {
    if (scales[r].torqued && !negative.empty()) torqued[islands[r]] = true;
  }
  bool raised = false;
  for (std::size_t r = 0; r < scales.size(); ++r) {
    if (modes[islands[r]] == 0) continue;
    RodScales& rod = scales[r];
    const double stable = stable_shift * rod.force;
    if (rod.shift >= stable) unstable[r] = true;
    if (unstable[r] && torqued[islands[r]]) continue;
    rod.shift = rod.shift < stable ? stable : std::max(4 * rod.shift, last_shifts[r] / 4);
    raised = true;
  }
  return raised;
}

/// By rod, how many times too long the step is.
std::vector<double> excesses_of(const Tables& tables, const rod::State& state, const Unknowns& step,
                                std::span<const RodScales> scales) {
  std::vector<double> excesses;
  for (const Extent& extent : extents_of(tables, state, step)) {
    excesses.push_back(std::max({extent.swing / most_swing, extent.turn / most_turn,
                                 extent.move / scales[excesses.size()].stride}));
  }
  return excesses;
}

/// Raises shifts by the stiffness that would cut the step to size, if it kept its shape.
void shorten(const Tables& tables, const rod::State& state, const LinearSystem& system,
             const Unknowns& step, std::span<const double> excesses, std::span<RodScales> scales) {
  const std::vector<double> sizes = dots(tables, step, shift_times(tables, state, step));
  const std::vector<double> by_vertex = system.work(step);
  std::vector<double> works(scales.size());
  for (std::size_t v = 0; v < by_vertex.size(); ++v) works[tables.rod_of[v]] += by_vertex[v];
  for (std::size_t r = 0; r < scales.size(); ++r) {
    if (excesses[r] <= 1) continue;
    const double stiffness =
        std::min(std::abs(works[r]) / sizes[r], scales[r].shift + scales[r].force);
    double& shift = scales[r].shift;
    shift = std::max(2 * shift, shift + stiffness * (1.3 * excesses[r] - 1));
  }
}

}  // namespace

std::vector<Extent> extents_of(const Tables& tables, const rod::State& state,
                               const Unknowns& step) {
  const rod::Model& model = tables.model.rods;
  std::vector<Extent> extents(tables.rods.size());
  for (int e = 0; e < std::ssize(model.edges); ++e) {
    const rod::Edge& edge = model.edges[e];
    const Vector change = step.move(edge.to) - step.move(edge.from);
    const Vector& tangent = state.edges[e].tangent;
    const double length = norm(state.positions[edge.to] - state.positions[edge.from]);
    const double strain = dot(tangent, change) / length;
    Extent& most = extents[tables.rod_of[edge.from]];
    // Shortening counts as a swing, since too much of it turns the edge over.
    most.swing = std::max(
        {most.swing, norm(cross(tangent, change)) / length, strain < -most_swing ? -strain : 0});
    most.turn = std::max(most.turn, std::abs(step.turn(edge.from)));
    most.move = std::max({most.move, norm(step.move(edge.from)), norm(step.move(edge.to))});
    most.strain = std::max(most.strain, std::abs(strain));
  }
  return extents;
}

std::optional<Direction> find_direction(const Tables& tables, const Problem& problem,
                                        const Iterate& iterate, std::span<const Stretch> stretches,
                                        std::span<RodScales> scales, Contacts& contacts,
                                        LinearSystem& system) {
  constexpr int most_rounds = 120;
  constexpr int most_releases = 40;
  constexpr int most_shortenings = 6;
  constexpr int most_revisions = 16;
  const rod::Model& model = tables.model.rods;
  const rod::State& state = iterate.rods;
  std::vector<double> last_shifts;
  for (RodScales& rod : scales) {
    last_shifts.push_back(std::exchange(rod.shift, least_shift * rod.force));
  }
  std::vector<bool> unstable(scales.size());
  std::optional<Links> links;
  Unknowns smooth(model);
  int shortenings = 0;
  int releases = 0;
  int revisions = 0;
  for (int round = 0; round < most_rounds; ++round) {
    if (Links wanted = contacts.links(); links != wanted) {
      links = std::move(wanted);
      system.clear(*links);
      smooth = assemble(tables, problem, iterate, stretches, system);
      system.save();
    } else {
      system.restore();
    }
    Unknowns right = smooth;
    contacts.add(state, system, right);
    for (int e = 0; e < std::ssize(model.edges); ++e) {
      const int rod = tables.rod_of[model.edges[e].from];
      add_shift(model, state, e, scales[rod].shift, tables.rods[rod].length, system);
    }
    for (std::size_t k = 0; k < problem.held.size(); ++k) {
      set_move(right, problem.held[k], problem.targets[k] - state.positions[problem.held[k]]);
    }
    const std::vector<int> negative = system.factorize(problem.held);
    if (stiffen(tables, negative, *links, last_shifts, scales, unstable)) continue;

    Unknowns step = system.solve(right);
    if (!std::isfinite(std::reduce(step.values.begin(), step.values.end()))) break;
    const std::vector<double> excesses = excesses_of(tables, state, step, scales);
    const double excess = std::ranges::max(excesses);
    // No shift shortens a step that a touch pulls shut: it would only grow until nothing moves.
    if (excess > 1 && releases < most_releases && contacts.release(step)) {
      ++releases;
      continue;
    }
    if (excess > 1 && shortenings++ < most_shortenings) {
      shorten(tables, state, system, step, excesses, scales);
      continue;
    }
    const bool consistent = !contacts.revise(state, step);
    if (!consistent && revisions++ < most_revisions) continue;
    return Direction{std::move(step), 1 / std::max(1.0, excess), unstable, consistent};
  }
  return std::nullopt;
}

void add_softest_modes(const Tables& tables, const Problem& problem, const rod::State& state,
                       const LinearSystem& system, const std::vector<bool>& chosen,
                       Unknowns& step) {
  constexpr int rounds = 24;
  constexpr double angle = 0.1;
  const std::vector<int> islands = islands_of(tables, system.links());
  // Inverse iteration, from a vector with none of the symmetries that a rod may have.
  Unknowns mode(tables.model.rods);
  const std::size_t count = 4 * tables.rod_of.size();
  for (std::size_t i = 0; i < count; ++i)
    mode.values[i] = std::sin(0.7 * static_cast<double>(i * i));
  for (int round = 0; round < rounds; ++round) {
    Unknowns right = shift_times(tables, state, mode);
    for (const int vertex : problem.held) set_move(right, vertex, {});
    mode = system.solve(right);
    const std::vector<Extent> extents = extents_of(tables, state, mode);
    // Rods that touch must keep their proportions.
    std::vector<double> sizes(extents.size(), 1e-300);
    for (std::size_t r = 0; r < extents.size(); ++r) {
      const Extent& extent = extents[r];
      sizes[islands[r]] = std::max(
          {sizes[islands[r]], extent.swing, extent.turn, extent.move / tables.rods[r].length});
    }
    for (std::size_t i = 0; i < count; ++i) {
      const int rod = tables.rod_of[i / 4];
      mode.values[i] = chosen[rod] ? mode.values[i] / sizes[islands[rod]] : 0;
    }
  }
  const std::vector<double> by_rod = dots(tables, step, shift_times(tables, state, mode));
  std::vector<double> along(by_rod.size());
  for (std::size_t r = 0; r < by_rod.size(); ++r) along[islands[r]] += by_rod[r];
  for (std::size_t i = 0; i < count; ++i) {
    step.values[i] += std::copysign(angle, along[islands[tables.rod_of[i / 4]]]) * mode.values[i];
  }
}

}  // namespace lissom::implicit_rod
