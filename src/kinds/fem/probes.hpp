#pragma once

#include <array>
#include <string>
#include <vector>

#include "config/value.hpp"
#include "geometry/element_mesh.hpp"
#include "scene/dimensions.hpp"

namespace lissom::kinds {

/// A point of the body, as a weighted mean of one element's corners.
struct BodyProbe {
  std::string name;
  geometry::Element nodes{};
  std::array<double, 4> weights{};
};

/// A point a little outside, as one on a curved surface is, follows the element next to it.
std::vector<BodyProbe> read_body_probes(const config::Value& config,
                                        const geometry::ElementMesh& mesh,
                                        scene::Dimensions& dimensions);

}  // namespace lissom::kinds
