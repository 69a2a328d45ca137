#pragma once

#include <vector>

#include "kinds/pbf/sources.hpp"

namespace lissom::kinds {

/// Refuses a period that the search cannot serve, and an obstacle that has no particles.
void check_solids(const config::Value& config, const pbf::Scene& scene);

/// Refuses a source that is empty, leaves the tank, or overlaps an obstacle or another source.
void check_fluid(const std::vector<NamedSource>& sources, const pbf::Scene& scene);

}  // namespace lissom::kinds
