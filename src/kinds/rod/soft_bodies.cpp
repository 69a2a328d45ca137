#include "kinds/rod/soft_bodies.hpp"

#include "scene/values.hpp"

namespace lissom::kinds::rods {

using config::Value;
using mpm::Material;

void add_soft_body_parameters(const Value& config, RodCase& into) {
  for (std::size_t s = 0; const Value& body : scene::items_of(config, "soft_bodies")) {
    const Value key = body["material"];
    const auto add = [&](std::string_view name, const auto& derivative) {
      if (!key.has(name)) return;
      into.parameters.push_back({key[name].path(), [=](const coupled::Materials& by) {
                                   return std::invoke(derivative, by.mpm[s]);
                                 }});
      into.parameters.back().has_slope = name != "friction" || key[name].real() > 0;
    };
    const double nu = scene::poisson_ratio_of(key);
    const Material own = into.model.mpm.materials[s];
    add("youngs_modulus", [nu](const Material& by) {
      return by.bulk_modulus / (3 - 6 * nu) + by.shear_modulus / (2 + 2 * nu);
    });
    add("poisson_ratio", [nu, own](const Material& by) {
      return by.bulk_modulus * own.bulk_modulus * 2 / (1 - 2 * nu) -
             by.shear_modulus * own.shear_modulus / (1 + nu);
    });
    add("yield_stress", &Material::yield_stress);
    add("bulk_modulus", &Material::bulk_modulus);
    add("density", &Material::density);
    add("viscosity", &Material::viscosity);
    add("friction", &Material::friction);
    ++s;
  }
}

}  // namespace lissom::kinds::rods
