#include "solvers/rod_contact/pairs.hpp"

#include <algorithm>

#include "autodiff/host_team.hpp"
#include "solvers/rod_contact/tree.hpp"

namespace lissom::rod_contact {
namespace {

/// The pairs of one first edge come in a row.
template <class Visit>
void visit_pairs(const rod::Model& model, const Settings& settings,
                 std::span<const Vec3<double>> positions, double margin, const Visit& visit) {
  if (!settings.enabled) return;
  const std::vector<Place> places = places_of(model, settings);
  const std::vector<Capsule<double>> capsules = capsules_of(model);
  const auto edges = static_cast<int>(places.size());
  const int leaves = leaves_for(edges);
  std::vector<Box<double>> boxes(2L * leaves);
  std::vector<int> highest(2L * leaves);
  const Tree<double> tree{edges,           leaves,       positions.data(), places.data(),
                          capsules.data(), boxes.data(), highest.data()};
  const auto half = [&](int /*edge*/) { return margin / 2; };
  tree.sort(autodiff::HostTeam{});
  tree.fit(autodiff::HostTeam{}, half);
  for (int first = 0; first < edges; ++first) {
    const Vec3<double>& from = positions[places[first].from];
    const Vec3<double>& to = positions[places[first].to];
    tree.find(first, half, [&](int second) {
      const double thickness = capsules[first].radius + capsules[second].radius;
      const Closest<double> closest = closest_points(from, to, positions[places[second].from],
                                                     positions[places[second].to], thickness);
      visit(ClosePair{first, second, norm(closest.separation) - thickness,
                      from + closest.on_first * (to - from) + 0.5 * closest.separation});
    });
  }
}

}  // namespace

std::vector<ClosePair> close_pairs(const rod::Model& model, const Settings& settings,
                                   std::span<const Vec3<double>> positions, double margin) {
  std::vector<ClosePair> pairs;
  visit_pairs(model, settings, positions, margin,
              [&](const ClosePair& pair) { pairs.push_back(pair); });
  std::ranges::sort(pairs, {},
                    [](const ClosePair& pair) { return std::pair(pair.first, pair.second); });
  return pairs;
}

std::optional<ClosePair> deepest_overlap(const rod::Model& model, const Settings& settings,
                                         std::span<const Vec3<double>> positions) {
  std::optional<ClosePair> deepest;
  visit_pairs(model, settings, positions, 0, [&](const ClosePair& pair) {
    if (pair.gap < (deepest ? deepest->gap : 0)) deepest = pair;
  });
  return deepest;
}

std::vector<double> first_overlaps(const rod::Model& model, const Settings& settings) {
  std::vector<double> depths(model.edges.size());
  visit_pairs(model, settings, model.start.positions, 0, [&](const ClosePair& pair) {
    for (const int e : {pair.first, pair.second}) depths[e] = std::max(depths[e], -pair.gap);
  });
  return depths;
}

}  // namespace lissom::rod_contact
