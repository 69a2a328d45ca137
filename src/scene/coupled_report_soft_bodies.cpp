#include "scene/columns.hpp"
#include "scene/coupled_report.hpp"

namespace lissom::scene {

void outline_soft_bodies(const mpm::Model& model, Outline& outline) {
  const Index particles = model.particles();
  if (particles == 0) return;
  outline.sets.push_back({.name = "particles", .cell = "vertex", .points = {"position"}});
  outline.fields.insert(outline.fields.end(), {{"particles/position", 3 * particles},
                                               {"particles/velocity", 3 * particles},
                                               {"particles/pressure", particles, true},
                                               {"particles/von_mises", particles, true}});
}

void report_soft_body_constants(const mpm::Model& model, Report& report) {
  if (model.bodies.empty()) return;
  std::vector<Index> owners;
  std::vector<double> volumes;
  for (Index s = 0; const mpm::Body& body : model.bodies) {
    owners.insert(owners.end(), body.particles, s++);
    volumes.insert(volumes.end(), body.particles, body.volume);
  }
  report.constant("particles/body", "1", view_of(owners));
  report.constant("particles/volume", "m^3", view_of(volumes));
  report.constant("soft_bodies/cell", "m", view_of(model.cell));
  const auto law = [](const mpm::Body& body) { return static_cast<int>(body.law); };
  report.constant("soft_bodies/model", "1", view_of(column(model.bodies, law)));
  const auto property = [&](std::string_view name, std::string_view unit, auto member) {
    report.constant(name, unit, view_of(column(model.materials, member)));
  };
  property("soft_bodies/density", "kg/m^3", &mpm::Material::density);
  property("soft_bodies/bulk_modulus", "Pa", &mpm::Material::bulk_modulus);
  property("soft_bodies/shear_modulus", "Pa", &mpm::Material::shear_modulus);
  property("soft_bodies/yield_stress", "Pa", &mpm::Material::yield_stress);
  property("soft_bodies/viscosity", "Pa s", &mpm::Material::viscosity);
  property("soft_bodies/friction", "1", &mpm::Material::friction);
}

void report_soft_body_frame(const mpm::State& state, const mpm::Measures& measures,
                            Precision precision, Report& report) {
  const std::vector<mpm::Particle>& particles = state.particles;
  if (particles.empty()) return;
  const auto field = [&](std::string_view name, std::string_view unit, const auto& values) {
    report_field(report, precision, name, unit, values);
  };
  field("particles/position", "m", column(particles, &mpm::Particle::position));
  field("particles/velocity", "m/s", column(particles, &mpm::Particle::velocity));
  field("particles/pressure", "Pa", measures.pressures);
  field("particles/von_mises", "Pa", measures.von_mises);
  report.series("soft_body_position", "m", view_of(measures.centers));
}

}  // namespace lissom::scene
