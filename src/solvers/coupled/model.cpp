#include <fmt/core.h>

#include <algorithm>

#include "solvers/coupled/layout.hpp"
#include "solvers/coupled/simulation.hpp"
#include "solvers/mpm/measures.hpp"
#include "solvers/rigid/measures.hpp"
#include "solvers/rod/measures.hpp"

namespace lissom::coupled {
namespace {

/// The numbers and integers of one case.
double items_of(const Model& model) {
  autodiff::Plan plan(1, 0);
  const Model* const only = &model;
  lay_out({&only, 1}, 1, plan);
  return static_cast<double>(plan.fixed_numbers()) + plan.numbers() +
         static_cast<double>(plan.integers().size());
}

}  // namespace

std::optional<std::string> divergence(const Model& model, const State& state) {
  if (auto fault = mpm::divergence(model.mpm, state.mpm)) return fault;
  // In a batch, other lanes' contacts may carry a rod's NaN into bodies that it never met.
  if (auto fault = rod::divergence(model.rods, state.rods)) return fault;
  return rigid::divergence(state.rigid);
}

std::string batch_key(const Model& model) {
  std::string key = fmt::format("{} {} {}", model.rounds, rod::is_plastic(model.rods),
                                rod::is_plain(model.rods, model.rods.start));
  if (model.contact.enabled) key += fmt::format(" s{}", model.contact.edges_apart);
  key += rigid::batch_key(model.rigid) + mpm::batch_key(model.mpm);
  for (const rod::Rod& rod : model.rods.rods) {
    key += fmt::format(" r{} {:d}{:d}", rod.vertices, rod.closed, rod.inextensible);
  }
  for (const rod::Hinge& hinge : model.rods.hinges) {
    if (hinge.clamp >= 0) key += fmt::format(" c{} {}", hinge.clamp, hinge.vertex);
  }
  for (const rod::Handle& handle : model.rods.handles) {
    key += fmt::format(" h{} {}", handle.clamp, handle.takes_torque ? handle.vertex : -1);
  }
  return key;
}

int largest_batch(const Model& model) {
  const int most = std::clamp(65536 / std::max(model.rods.vertices(), 1), 1, 1024);
  // A block on a card takes a whole case, so even large ones come several at a time.
  return std::clamp((1 << 20) / std::max(model.mpm.particles(), 1), 1, most);
}

double memory_needed(const Model& model, Precision precision) {
  // Laying it out holds two more copies, one of them in double.
  return rigid::grid_bytes(model.rigid) +
         items_of(model) * (precision == Precision::float32 ? 20 : 32);
}

}  // namespace lissom::coupled
