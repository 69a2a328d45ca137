#include "scene/element_mesh.hpp"

#include <fmt/core.h>

namespace lissom::scene {

config::Key element_mesh_key(std::string name) {
  using namespace config;
  Key cells = vector("cells", "1", "How many lie along each edge.");
  cells.children = {integer("", "").at_least(1)};
  return map(std::move(name), "The body at rest.",
             {map("box", "A box.", {vector("min", "m", "Its lowest corner."),
                                    vector("max", "m", "Its highest corner."), cells})});
}

std::shared_ptr<const PlacedMesh> read_element_mesh(const config::Value& key,
                                                    Dimensions& dimensions, GeneratedFiles*) {
  const config::Value box = key["box"];
  const Vec3<double> low = dimensions.read(box["min"]);
  const Vec3<double> high = dimensions.read(box["max"]);
  const auto [x, y, z] = vec_cast<Index>(dimensions.read(box["cells"]));
  return std::make_shared<PlacedMesh>(PlacedMesh{
      geometry::box_mesh(low, high, {x, y, z}),
      fmt::format("{} {} {} {} {} {} {} {} {}", low.x, low.y, low.z, high.x, high.y, high.z, x, y, z),
      {}});
}

}  // namespace lissom::scene
