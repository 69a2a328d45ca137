#pragma once

#include <span>
#include <vector>

#include "base/index.hpp"
#include "solvers/coupled/layout.hpp"

namespace lissom::coupled {

/// The layout of a batch, and the way between its numbers and the structs of a case.
class Packing {
 public:
  Packing(std::span<const Model* const> models, int width);
  Packing(const Packing&) = delete;
  Packing& operator=(const Packing&) = delete;
  ~Packing() = default;

  const Layout& layout() const { return layout_; }
  Index packs() const { return (std::ssize(models_) + width_ - 1) / width_; }
  int fixed_numbers() const { return fixed_numbers_; }
  int numbers() const { return numbers_; }
  /// As they start, for one pack after another.
  const std::vector<int>& integers() const { return integers_; }
  /// Fixed numbers keep their places.
  void double_room();

  /// The fixed numbers of a case at its start, before the preparation.
  std::vector<double> numbers_of(const Model& model, double dt) const;

  /// Among the numbers. The rows below list values in the same order.
  const std::vector<int>& state_places() const { return state_places_; }
  const std::vector<int>& material_places() const { return material_places_; }
  std::vector<double> row_of(State state) const;
  std::vector<double> row_of(Materials materials) const;
  State state_of(std::span<const double> row);
  Materials materials_of(std::span<const double> row);

 private:
  void plan();

  std::vector<const Model*> models_;
  int width_;
  int room_ = 1;
  Layout layout_;
  int fixed_numbers_ = 0;
  int numbers_ = 0;
  std::vector<int> integers_;

  /// The addresses point into these two, whose vectors therefore never change their size.
  State state_;
  Materials materials_;
  std::vector<double*> in_state_;
  std::vector<double*> in_materials_;
  std::vector<int> state_places_;
  std::vector<int> material_places_;
};

}  // namespace lissom::coupled
