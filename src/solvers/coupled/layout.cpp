#include "solvers/coupled/layout.hpp"

#include <vector>

namespace lissom::coupled {

Layout lay_out(std::span<const Model* const> models, int width, autodiff::Plan& plan) {
  const Model& model = *models.front();
  std::vector<const rod::Model*> rods;
  for (const Model* each : models) rods.push_back(&each->rods);

  Layout layout;
  layout.clock = plan.array<Clock>(1);
  layout.controls = plan.array<rod::ControlOf>(model.controls());
  layout.rods = rod::lay_out(rods, width, plan);
  layout.contact = rod_contact::lay_out(model.rods, model.contact, plan);
  if (layout.contact.is_enabled()) layout.rounds = model.rounds;
  layout.rigid = rigid::lay_out(model.rigid, model.rods, plan);
  if (!model.rigid.is_empty()) layout.rounds = model.rounds;
  layout.mpm = mpm::lay_out(model.mpm, layout.rods.real_edges, layout.rigid.solids.count, plan);
  return layout;
}

void fill(const Layout& layout, const Model& model, double dt, autodiff::Image& image) {
  image.at(layout.clock, 0) = {dt, 1 / dt, model.gravity};
  mpm::fill(layout.mpm, model.mpm, image);
  rod::fill(layout.rods, model.rods, image);
  rod_contact::fill(layout.contact, model.rods, model.contact, image);
  rigid::fill(layout.rigid, model.rigid, image);
}

void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair) {
  rod::pair_state(layout.rods, image, state.rods, pair);
  rod_contact::pair_state(layout.contact, image, state.contact, pair);
  rigid::pair_state(layout.rigid, image, state.rigid, pair);
  mpm::pair_state(layout.mpm, image, state.mpm, pair);
}

void pair_materials(const Layout& layout, autodiff::Image& image, Materials& materials,
                    autodiff::Pairing& pair) {
  for (int e = 0; e < layout.rods.real_edges; ++e) {
    pair(image.at(layout.rods.sections, e), materials.sections.at(e));
  }
  rigid::pair_materials(layout.rigid, image, materials.rigid, pair);
  mpm::pair_materials(layout.mpm, image, materials.mpm, pair);
}

}  // namespace lissom::coupled
