#include "solvers/coupled/packing.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace lissom::coupled {
namespace {

using autodiff::Image;
using autodiff::Pairing;

void split(const Pairing& pairing, Image& image, std::vector<int>& places,
           std::vector<double*>& outside) {
  for (const Pairing::Pair& pair : pairing.pairs()) {
    places.push_back(static_cast<int>(pair.in_image - image.numbers().data()));
    outside.push_back(pair.outside);
  }
}

std::vector<double> outside_of(const Pairing& pairing) {
  std::vector<double> row;
  row.reserve(pairing.pairs().size());
  for (const Pairing::Pair& pair : pairing.pairs()) row.push_back(*pair.outside);
  return row;
}

void assign(std::span<const double> row, const std::vector<double*>& addresses) {
  for (std::size_t k = 0; k < addresses.size(); ++k) *addresses[k] = row[k];
}

}  // namespace

Packing::Packing(std::span<const Model* const> models, int width)
    : models_(models.begin(), models.end()),
      width_(width),
      state_(models.front()->start()),
      materials_(models.front()->materials()) {
  autodiff::Plan first(room_, 0);
  lay_out(models.first(1), width, first);
  fixed_numbers_ = first.fixed_numbers();
  plan();

  Image image(fixed_numbers_);
  Pairing of_state;
  pair_state(layout_, image, state_, of_state);
  split(of_state, image, state_places_, in_state_);
  Pairing of_materials;
  pair_materials(layout_, image, materials_, of_materials);
  split(of_materials, image, material_places_, in_materials_);
}

void Packing::plan() {
  integers_.clear();
  for (Index pack = 0; pack < packs(); ++pack) {
    const std::span<const Model* const> rest = std::span(models_).subspan(pack * width_);
    autodiff::Plan plan(room_, fixed_numbers_);
    layout_ = lay_out(rest.first(std::min<std::size_t>(width_, rest.size())), width_, plan);
    numbers_ = plan.numbers();
    expect(
        plan.fixed_numbers() == fixed_numbers_ && integers_.size() == pack * plan.integers().size(),
        "the cases of a batch must have one layout");
    integers_.insert(integers_.end(), plan.integers().begin(), plan.integers().end());
  }
}

void Packing::double_room() {
  room_ *= 2;
  plan();
}

std::vector<double> Packing::numbers_of(const Model& model, double dt) const {
  Image image(fixed_numbers_);
  fill(layout_, model, dt, image);
  State start = model.start();
  Materials materials = model.materials();
  Pairing pairing;
  pair_state(layout_, image, start, pairing);
  pair_materials(layout_, image, materials, pairing);
  for (const Pairing::Pair& pair : pairing.pairs()) *pair.in_image = *pair.outside;
  return {image.numbers().begin(), image.numbers().end()};
}

std::vector<double> Packing::row_of(State state) const {
  Image image(fixed_numbers_);
  Pairing pairing;
  pair_state(layout_, image, state, pairing);
  return outside_of(pairing);
}

std::vector<double> Packing::row_of(Materials materials) const {
  Image image(fixed_numbers_);
  Pairing pairing;
  pair_materials(layout_, image, materials, pairing);
  return outside_of(pairing);
}

State Packing::state_of(std::span<const double> row) {
  assign(row, in_state_);
  return state_;
}

Materials Packing::materials_of(std::span<const double> row) {
  assign(row, in_materials_);
  return materials_;
}

}  // namespace lissom::coupled
