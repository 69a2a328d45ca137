#pragma once

#include <span>

#include "solvers/coupled/model.hpp"
#include "solvers/mpm/layout.hpp"
#include "solvers/rigid/layout.hpp"
#include "solvers/rod/layout.hpp"
#include "solvers/rod_contact/layout.hpp"

namespace lissom::coupled {

using autodiff::Array;
using autodiff::Clock;
using autodiff::Given;
using autodiff::Table;

/// Where everything of a pack of cases lies in its memory. It follows from the batch key, the width
/// and the room alone; the integers also follow from the pack's own models.
struct Layout {
  Array<Clock> clock;
  /// Those of the present interval.
  Array<rod::ControlOf> controls;
  rod::Layout rods;
  rod_contact::Layout contact;
  rigid::Layout rigid;
  mpm::Layout mpm;
  /// None if nothing can touch.
  int rounds = 0;
};

/// For the models of one pack, which has `width` lanes.
Layout lay_out(std::span<const Model* const> models, int width, autodiff::Plan& plan);

/// Writes the numbers that are neither state nor materials.
void fill(const Layout& layout, const Model& model, double dt, autodiff::Image& image);

/// The state must be all that a step takes from the one before.
void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair);
void pair_materials(const Layout& layout, autodiff::Image& image, Materials& materials,
                    autodiff::Pairing& pair);

}  // namespace lissom::coupled
