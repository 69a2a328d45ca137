#pragma once

// How users name places on rods.

#include <algorithm>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "scene/vectors.hpp"
#include "solvers/rod/model.hpp"

namespace lissom::scene {

inline Vec3<double> vector_or_zero(const config::Value& map, std::string_view name) {
  return map.has(name) ? read_vector(map[name]) : Vec3<double>{};
}

/// The optional map `initial`, of a rod or a body.
config::Key initial_key();
config::Key at_key();
config::Key rod_number_key();

/// Refuses a rod that the model lacks.
int read_rod_number(const config::Value& number, const rod::Model& model);

/// By vertex, from the root of its rod at rest [m].
std::vector<double> arc_lengths(const rod::Model& model);

/// The vertex nearest to a share of a rod's length at rest.
int vertex_at(const rod::Model& model, int number, double share);

/// The edge that begins at a vertex, or for a tip the one that ends there.
inline int edge_at(const rod::Rod& rod, int vertex) {
  return rod.first_edge + std::min(vertex - rod.first_vertex, rod.edges() - 1);
}

int rod_of(const rod::Model& model, int vertex);

}  // namespace lissom::scene
