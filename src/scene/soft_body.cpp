#include "scene/soft_body.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scene/body_region.hpp"
#include "scene/values.hpp"

namespace lissom::scene {
namespace {

using namespace config;
using geometry::ElementMesh;

Keys material_keys() {
  Key poisson = real("poisson_ratio", "1", "Below 0.5. Near it, linear elements are too stiff.")
                    .above(-1)
                    .at_most(0.4999);
  return {choice("model", {"neo_hookean", "log_neo_hookean", "corotated"},
                 "neo_hookean is polynomial, and survives inversion; log_neo_hookean does not.")
              .or_default("neo_hookean"),
          real("youngs_modulus", "Pa", "At small strains.").above(0), poisson.or_default("0.3"),
          real("density", "kg/m^3", "At rest.").above(0).or_default("1000"),
          real("damping", "s",
               "Internal: a mode of angular frequency w has the damping ratio damping * w / 2, and "
               "rigid motion has none.")
              .at_least(0)
              .or_default("0")};
}

fem::Material read_material(const Value& key, fem::Material material) {
  if (key.has("model")) {
    material.law = key["model"].is("corotated") ? fem::Law::corotated : fem::Law::polynomial;
    if (key["model"].is("log_neo_hookean")) material.law = fem::Law::logarithmic;
  }
  const auto take = [&](std::string_view name, double& into) {
    if (key.has(name)) into = key[name].real();
  };
  take("youngs_modulus", material.youngs_modulus);
  take("poisson_ratio", material.poisson_ratio);
  take("density", material.density);
  take("damping", material.damping);
  return material;
}

Index nearest_node(const Value& end, const ElementMesh& mesh, Dimensions& dimensions) {
  const Vec3<double> point = dimensions.read(end);
  const auto distance = [&](const Vec3<double>& node) { return norm(node - point); };
  const auto nearest = std::ranges::min_element(mesh.nodes, {}, distance);
  const Index node = nearest - mesh.nodes.begin();
  double longest_edge = 0;
  for (const geometry::Element& element : mesh.elements) {
    if (std::ranges::count(element, node) == 0) continue;
    for (int k = 0; k < mesh.corners(); ++k) {
      longest_edge = std::max(longest_edge, norm(mesh.nodes[element[k]] - *nearest));
    }
  }
  if (distance(*nearest) > longest_edge) {
    end.fail(
        fmt::format("{} is {:.3g} m from the nearest node, at {}; expected a point of the body",
                    end.path(), distance(*nearest), point_text(*nearest, mesh.dimensions)));
  }
  return node;
}

fem::Spring read_spring(const Value& key, const ElementMesh& mesh, Dimensions& dimensions) {
  const Index from = nearest_node(key["from"], mesh, dimensions);
  const Index to = nearest_node(key["to"], mesh, dimensions);
  const double length = norm(mesh.nodes[to] - mesh.nodes[from]);
  if (length == 0) {
    key.fail(fmt::format("both ends of {} are nearest to the node at {}; expected two nodes",
                         key.path(), point_text(mesh.nodes[from], mesh.dimensions)));
  }
  return {.nodes = {from, to},
          .stiffness = key["stiffness"].real(),
          .damping = key["damping"].real(),
          .rest_length = key.has("rest_length") ? key["rest_length"].real() : length};
}

}  // namespace

Key material_key() {
  return map("material", "Of every element that materials does not select.", material_keys());
}

Key materials_key() {
  Keys keys = material_keys();
  for (Key& key : keys) {
    key.fallback = {};
    key.is_optional = true;
    key.about = "Otherwise that of material.";
  }
  return regions_key("materials",
                     "Other materials, for the elements whose centres lie in a region. Where they "
                     "overlap, the last counts.",
                     keys);
}

Key springs_key() {
  return list_of(map("springs", "Each joins the two nodes that are nearest to its ends.",
                     {vector("from", "m", "One end."), vector("to", "m", "The other end."),
                      real("stiffness", "N/m", "Force for each metre of stretch.").at_least(0),
                      real("damping", "N s/m", "Along the spring.").at_least(0).or_default("0"),
                      real("rest_length", "m", "Otherwise the distance between its nodes.")
                          .at_least(0)
                          .optional()}))
      .optional();
}

void read_materials(const Value& config, Dimensions& dimensions, fem::Model& model) {
  model.materials = {read_material(config["material"], {})};
  for (const Value& region : items_of(config, "materials")) {
    model.material_of.resize(model.mesh->elements.size());
    for (const Index element : BodyRegion(region, *model.mesh, dimensions).elements()) {
      model.material_of[element] = static_cast<std::int32_t>(model.materials.size());
    }
    model.materials.push_back(read_material(region, model.materials.front()));
  }
}

void read_springs(const Value& config, Dimensions& dimensions, fem::Model& model) {
  for (const Value& spring : items_of(config, "springs")) {
    model.springs.push_back(read_spring(spring, *model.mesh, dimensions));
  }
}

}  // namespace lissom::scene
