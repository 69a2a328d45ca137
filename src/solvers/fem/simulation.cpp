#include "solvers/fem/simulation.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "comm/communicator.hpp"
#include "solvers/fem/back_ends.hpp"

namespace lissom::fem {
namespace {

/// A lone case of up to this many elements takes one block of a card, and so few launches.
constexpr Index most_for_a_block = 2048;

template <class Real>
std::unique_ptr<Simulation> make_in(std::span<const Model* const> models,
                                    const Processor& processor, Communicator& ranks,
                                    Counters& counters) {
  const Model& model = *models.front();
  const Host host{processor.threads};
  if (processor.device == DeviceKind::cpu) {
    return models.size() > 1 ? make_lanes<Real>(host, models, counters)
                             : make_explicit<Real>(host, model, ranks, counters);
  }
  const bool small = ranks.size() == 1 && std::ssize(model.mesh->elements) <= most_for_a_block;
  return models.size() > 1 || small ? make_blocks<Real>(models, counters)
                                    : make_explicit<Real>(Device{}, model, ranks, counters);
}

}  // namespace

int largest_batch(const Model& model) {
  if (model.method != Method::symplectic) return 1;
  // Whole packs of the widest kind, with about half a million elements in all.
  constexpr Index pack = 16;
  const Index packs = std::min<Index>(16, 32768 / std::ssize(model.mesh->elements));
  return static_cast<int>(std::max<Index>(1, packs * pack));
}

double memory_needed(Index nodes, Index elements, Method method, Precision precision) {
  const bool newton = method != Method::symplectic;
  const double number = newton || precision == Precision::float64 ? 8 : 4;
  // A shape and the slots' forces, or the step's search in double; and lists of indices.
  const double per_element = std::max(28 * number, 160.0) + 44;
  // The state and its copy for output, and for Newton's method six more fields and the contacts.
  const double per_node = 17 * number + 120 + (newton ? 300 : 0);
  return per_element * static_cast<double>(elements) + per_node * static_cast<double>(nodes);
}

std::unique_ptr<Simulation> make_simulation(std::span<const Model* const> models,
                                            Precision precision, const Processor& processor,
                                            Communicator& ranks, Counters& counters) {
  expect(!models.empty(), "a simulation has a case");
  expect(models.size() == 1 || ranks.size() == 1, "ranks share no batch");
  const Model& model = *models.front();
  if (model.method == Method::symplectic) {
    return precision == Precision::float32 ? make_in<float>(models, processor, ranks, counters)
                                           : make_in<double>(models, processor, ranks, counters);
  }
  expect(models.size() == 1 && ranks.size() == 1, "only explicit cases form batches or are shared");
  return processor.device == DeviceKind::cuda
             ? make_newton(Device{}, model, counters)
             : make_newton(Host{processor.threads}, model, counters);
}

}  // namespace lissom::fem
