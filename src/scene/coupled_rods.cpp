#include <fmt/core.h>

#include <algorithm>

#include "scene/coupled_scene.hpp"
#include "scene/rod_places.hpp"
#include "scene/values.hpp"
#include "solvers/rod_contact/pairs.hpp"

namespace lissom::scene {
namespace {

using config::Value;

/// Of the sum of two radii.
constexpr double slight_overlap = 0.1;
/// Pairs of edges that lie within each other, and that every search for contacts must pass over.
constexpr double most_neighbors = 1e8;

}  // namespace

config::Key contact_key() {
  using namespace config;
  return map("contact", "Of rods with each other and with themselves.",
             {flag("between_rods", "Without it they pass through each other, and steps cost less.")
                  .or_default("true"),
              integer("edges_apart", "Edges of one rod whose numbers differ by less never touch.")
                  .at_least(2)
                  .at_most(1e7)
                  .or_default("2"),
              real("easing_time", "s", "Over which rods that start in each other are pushed apart.")
                  .above(0)
                  .or_default("0.1")});
}

void add_rods(std::span<const DrawnRod> drawn, CoupledScene& into) {
  for (const DrawnRod& one : drawn) {
    rod::add_rod(into.model.rods, discretize(one));
    into.names.push_back(one.name);
  }
}

void read_contact(const Value& contact, CoupledScene& into, Warnings& warnings) {
  const rod::Model& rods = into.model.rods;
  into.model.contact = {.enabled = contact["between_rods"].flag(),
                        .edges_apart = static_cast<int>(contact["edges_apart"].integer()),
                        .easing_time = contact["easing_time"].real()};
  double pairs = 0;
  for (const rod::Edge& edge : rods.edges) pairs += 2 * edge.radius / edge.length;
  const auto edges = static_cast<double>(rods.edges.size());
  if (into.model.contact.enabled && std::min(pairs, edges * edges) > most_neighbors) {
    contact.fail(
        fmt::format("the rods are {:.3g} edges thick, so contact would look at {:.2g} pairs of "
                    "neighbours; give "
                    "them fewer elements, or set contact.between_rods: false",
                    pairs / edges, pairs));
  }
  const auto pair = rod_contact::deepest_overlap(rods, into.model.contact, rods.start.positions);
  if (!pair) return;
  const rod::Edge& first = rods.edges[pair->first];
  const rod::Edge& second = rods.edges[pair->second];
  const double share = -pair->gap / (first.radius + second.radius);
  if (share < slight_overlap) return;
  into.overlaps_until = into.model.contact.easing_time;
  warnings.push_back(
      fmt::format("{} starts {:.3g} m deep in {} at {}; rods that overlap are pushed apart, unless "
                  "contact.between_rods is false",
                  into.names[rod_of(rods, first.from)], -pair->gap,
                  into.names[rod_of(rods, second.from)], point_text(pair->place)));
}

}  // namespace lissom::scene
