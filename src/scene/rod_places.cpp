#include "scene/rod_places.hpp"

#include <fmt/core.h>

#include <span>

namespace lissom::scene {

config::Key initial_key() {
  using namespace config;
  return map("initial", "The motion at time zero. Without it, it is at rest.",
             {vector3("velocity", "m/s", "Of its centre of mass.").optional(),
              vector3("spin", "rad/s", "About its centre of mass.").optional()})
      .optional();
}

config::Key at_key() {
  return config::real("at", "1",
                      "A share of the length from the root. The nearest vertex is taken.")
      .at_least(0)
      .at_most(1);
}

config::Key rod_number_key() {
  return config::integer("rod", "Counted from 0. Each curve of a file counts.").at_least(0);
}

int read_rod_number(const config::Value& number, const rod::Model& model) {
  if (number.integer() >= std::ssize(model.rods)) {
    number.refuse(fmt::format("a rod from 0 to {}", model.rods.size() - 1));
  }
  return static_cast<int>(number.integer());
}

std::vector<double> arc_lengths(const rod::Model& model) {
  std::vector<double> lengths(model.vertices());
  for (const rod::Edge& edge : model.edges) {
    if (edge.to > edge.from) lengths[edge.to] = lengths[edge.from] + edge.length;
  }
  return lengths;
}

int vertex_at(const rod::Model& model, int number, double share) {
  const rod::Rod& rod = model.rods[number];
  const auto edges = std::span(model.edges).subspan(rod.first_edge, rod.edges());
  double length = 0;
  for (const rod::Edge& edge : edges) length += edge.length;
  double left = share * length;
  for (const rod::Edge& edge : edges) {
    // Halfway between two vertices the first is taken, whatever the rounding.
    if (left <= (0.5 + 1e-9) * edge.length) return edge.from;
    left -= edge.length;
  }
  return edges.back().to;
}

int rod_of(const rod::Model& model, int vertex) {
  const auto next = std::ranges::upper_bound(model.rods, vertex, {}, &rod::Rod::first_vertex);
  return static_cast<int>(next - model.rods.begin()) - 1;
}

}  // namespace lissom::scene
