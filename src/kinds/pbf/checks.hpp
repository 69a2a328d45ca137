#pragma once

#include <vector>

#include "kinds/pbf/sources.hpp"

namespace lissom::kinds {

/// Refuses a period that the search cannot serve.
void check_period(const config::Value& key, const pbf::Scene& scene, const pbf::Tank& tank);

/// Refuses an obstacle that has no particles.
void check_obstacles(const config::Value& config, const pbf::Scene& scene);

/// Refuses a source that is empty, leaves the tank, or overlaps an obstacle or another source.
void check_fluid(const std::vector<NamedSource>& sources, const pbf::Scene& scene);

}  // namespace lissom::kinds
