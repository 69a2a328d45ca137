#include "math/pack_select.hpp"
#include "solvers/coupled/batch.hpp"

namespace lissom::coupled {
namespace {

template <class Real>
std::unique_ptr<Simulation> make(std::span<const Model* const> models, std::span<const double> dts,
                                 const Processor& processor, Counters& counters) {
  if (processor.device == DeviceKind::cuda) {
    return std::make_unique<Batch<Real, Device>>(Device{}, models, dts, counters);
  }
  // A lane of a pack rounds as a scalar does, so a lone case may save the memory of the others.
  const Host host{processor.threads};
  // Material points have a grid for each case, which lanes cannot share.
  if (models.size() == 1 || !models.front()->mpm.bodies.empty()) {
    return std::make_unique<Batch<Real, Host>>(host, models, dts, counters);
  }
  return std::make_unique<Batch<Pack<Real>, Host>>(host, models, dts, counters);
}

}  // namespace

std::unique_ptr<Simulation> make_simulation(std::span<const Model* const> models,
                                            std::span<const double> dts, Precision precision,
                                            const Processor& processor, Counters& counters) {
  expect(!models.empty() && models.size() == dts.size(), "each model must have its step");
  return precision == Precision::float32 ? make<float>(models, dts, processor, counters)
                                         : make<double>(models, dts, processor, counters);
}

}  // namespace lissom::coupled
