#include "solvers/rod_contact/capsules.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace lissom::rod_contact {

std::vector<Capsule<double>> capsules_of(const rod::Model& model) {
  std::vector<Capsule<double>> capsules;
  for (const rod::Rod& rod : model.rods) {
    const int end = rod.first_edge + rod.edges();
    double arc = 0;
    for (int e = rod.first_edge; e < end; ++e) {
      capsules.push_back({model.edges[e].radius, model.edges[e].length, arc, 1e30});
      arc += model.edges[e].length;
    }
    for (int e = rod.first_edge; e < end && rod.closed; ++e) {
      capsules[e].arc_left = arc - capsules[e].arc - capsules[e].length;
    }
  }
  return capsules;
}

std::vector<Place> places_of(const rod::Model& model, const Settings& settings) {
  expect(settings.edges_apart >= 2, "edges that share a vertex cannot touch");
  std::vector<Place> places;
  for (const rod::Rod& rod : model.rods) {
    const int end = rod.first_edge + rod.edges();
    const int apart = std::min(settings.edges_apart, rod.edges());
    for (int e = rod.first_edge; e < end; ++e) {
      places.push_back({model.edges[e].from, model.edges[e].to, end, std::min(e + apart, end),
                        rod.closed ? e + rod.edges() - apart + 1 : end});
    }
  }
  return places;
}

}  // namespace lissom::rod_contact
