#include "solvers/coupled/duals.hpp"

#include "autodiff/host_team.hpp"
#include "solvers/coupled/packing.hpp"
#include "solvers/coupled/program.hpp"

namespace lissom::coupled::test {
namespace {

using Number = Dual<double>;

std::optional<double> try_slope(const Episode& episode, const Variation& direction,
                                const std::vector<std::vector<double>>& weights,
                                const Packing& packing) {
  std::vector<Number> numbers;
  for (const double value : packing.numbers_of(episode.model, episode.dt)) {
    numbers.emplace_back(value);
  }
  numbers.resize(packing.numbers());
  for (std::size_t k = 0; k < direction.state.size(); ++k) {
    numbers[packing.state_places()[k]].slope = direction.state[k];
  }
  for (std::size_t k = 0; k < direction.materials.size(); ++k) {
    numbers[packing.material_places()[k]].slope = direction.materials[k];
  }
  std::vector<int> integers = packing.integers();
  const std::vector<float> samples = rigid::samples_of(episode.model.rigid);
  autodiff::Status status;
  const auto run = [&](Work<Number> work) {
    work.memory = {.numbers = numbers.data(), .integers = integers.data(), .status = &status};
    work.memory.samples = samples.data();
    run_program<false>(packing.layout(), work, autodiff::HostTeam{});
  };

  run({.memory = {}, .prepares = true});
  double slope = 0;
  std::size_t next = 0;
  for (std::size_t interval = 0; interval < episode.controls.size(); ++interval) {
    const std::vector<Control>& given = episode.controls[interval];
    std::vector<Number> controls(given.size() * Array<rod::ControlOf>::stride);
    for (std::size_t k = 0; k < controls.size(); ++k) {
      controls[k] = {reinterpret_cast<const double*>(given.data())[k],
                     direction.controls.empty() ? 0 : direction.controls[next++]};
    }
    run({.memory = {},
         .end = episode.stride,
         .stride = episode.stride,
         .controls = controls.data()});
    if (status.out_of_room != 0) return std::nullopt;
    for (std::size_t k = 0; k < weights[interval].size(); ++k) {
      slope += weights[interval][k] * numbers[packing.state_places()[k]].slope;
    }
  }
  return slope;
}

}  // namespace

double slope_by_duals(const Episode& episode, const Variation& direction,
                      const std::vector<std::vector<double>>& weights) {
  const Model* const only = &episode.model;
  for (Packing packing({&only, 1}, 1);; packing.double_room()) {
    if (const auto slope = try_slope(episode, direction, weights, packing)) return *slope;
  }
}

}  // namespace lissom::coupled::test
