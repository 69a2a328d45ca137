#pragma once

#include <optional>
#include <string>
#include <vector>

#include "job/kind.hpp"
#include "scene/dimensions.hpp"
#include "solvers/pbf/source.hpp"

namespace lissom::kinds {

/// A source of fluid, with what messages say of it.
struct NamedSource {
  config::Value key;
  pbf::Source source;
  /// Unless it is a table, of which `lines` has the line of each point.
  std::optional<geometry::Shape> shape;
  std::vector<Index> lines;

  /// "blocks.0", or "particles.file line 12".
  std::string name(Index site) const;
  /// About how many particles it has.
  double estimate(const pbf::Scene& scene) const;
};

/// Blocks, spheres, volumes and then the table. A shape gets its lattice from fill(), once the
/// number of dimensions is known.
std::vector<NamedSource> read_sources(const config::Value& config, const CaseContext& context,
                                      scene::Dimensions& dimensions,
                                      std::vector<std::string>& warnings);
void fill(NamedSource& named, const pbf::Scene& scene);

/// The keys `min` and `max`.
geometry::Bounds read_corners(const config::Value& box, scene::Dimensions& dimensions);

/// A mesh is sampled at half the spacing, or as finely as a bounded memory allows.
geometry::SolidField solid_field(const geometry::Shape& shape, const config::Value& key,
                                 const pbf::Scene& scene);

}  // namespace lissom::kinds
