#pragma once

// Models that need no training, for checking and timing the learned laws.

#include <cmath>
#include <memory>

#include "math/random.hpp"
#include "solvers/pbf/learned.hpp"
#include "solvers/pbf/scene.hpp"

namespace lissom::selftest {

/// The scene's own constraint, pair term of strength `k` and viscosity, as tables. Its kernel must
/// follow its own gradient.
inline pbf::LearnedFluid tabulated_model(const pbf::Scene& scene, double k) {
  using namespace pbf;
  const double h = scene.radius;
  const LatticeSums lattice = lattice_sums(scene.dimensions, scene.spacing, h, scene.kernel);
  const LatticeSums spiky =
      lattice_sums(scene.dimensions, scene.spacing, h, KernelKind::poly6_spiky);
  const auto table = [&](const auto& function) {
    return tabulate_radial([&](double q) {
      return function(Kernel<double>(h, scene.kernel).pair<double>({q * h, 0, 0}, {}));
    });
  };
  LearnedFluid model;
  model.features = {table([&](const Pair<double>& p) { return p.density / lattice.density; })};
  model.repulsion = table([&](const Pair<double>& p) {
    return k * std::pow(p.poly6 / std::pow(0.99, 3), 4) * p.spiky_slope /
           (h * spiky.steepness * spiky.slope2);
  });
  model.viscosity =
      table([&](const Pair<double>& p) { return scene.viscosity * p.poly6 / lattice.poly6; });
  model.cohesion = scene.projection.cohesion;
  model.relaxation = scene.projection.relaxation;
  model.softness = scene.projection.softness * lattice.slope2 * std::pow(h * lattice.steepness, 2);
  return model;
}

/// That model, and for a graph network small random terms on top, with 32 hidden units.
inline std::shared_ptr<pbf::LearnedFluid> sample_model(const pbf::Scene& scene,
                                                       pbf::LearnedForm form) {
  using namespace pbf;
  auto model = std::make_shared<LearnedFluid>(tabulated_model(scene, 0.01));
  model->form = form;
  if (form == LearnedForm::radial) return model;
  RandomKey key;
  const auto numbers = [&](int count, double deviation) {
    std::vector<double> values(count);
    for (double& value : values) {
      ++key.element;
      value = deviation * normal(key);
    }
    return values;
  };
  const auto wave = [&] {
    const std::vector<double> c = numbers(2, 3);
    return tabulate_radial(
        [&](double q) { return 0.2 * std::cos(c[0] * q + c[1]) * std::pow(1 - q * q, 2); });
  };
  const bool two = form == LearnedForm::two_layer;
  while (model->features.size() < graph_features) model->features.push_back(wave());
  while (two && model->filters.size() < graph_channels) model->filters.push_back(wave());
  constexpr int hidden = 32;
  const int outputs = two ? 2 * graph_channels : 1;
  const double size = two ? 0.03 : 0.005;
  model->node = {numbers(hidden * graph_features, 0.5), numbers(hidden, 0.5),
                 numbers(outputs * hidden, size), numbers(outputs, size)};
  return model;
}

}  // namespace lissom::selftest
