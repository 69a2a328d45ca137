#include "learn/network.hpp"

#include <cmath>

namespace lissom::learn {

std::vector<Layer> layers_of(const Architecture& architecture) {
  std::vector<Layer> layers;
  const auto add = [&](int outputs, bool activates, bool closes_block) {
    const int inputs = layers.empty() ? architecture.inputs : layers.back().outputs;
    const Index first = layers.empty() ? 0 : layers.back().end();
    layers.push_back({inputs, outputs, first, activates, closes_block});
  };
  const bool residual = architecture.form == Form::residual;
  if (residual) add(architecture.width, false, false);
  for (const int width : architecture.widths) add(width, true, false);
  for (int k = 0; architecture.widths.empty() && k < architecture.depth; ++k) {
    add(architecture.width, true, false);
    if (residual) add(architecture.width, false, true);
  }
  add(architecture.outputs, false, false);
  return layers;
}

Index weight_count(const Architecture& architecture) {
  return layers_of(architecture).back().end();
}

std::vector<double> initial_weights(const Architecture& architecture, RandomKey key) {
  std::vector<double> weights(weight_count(architecture));
  for (const Layer& layer : layers_of(architecture)) {
    const double bound = 1 / std::sqrt(layer.inputs);
    for (Index i = layer.first; i < layer.first_bias(); ++i) {
      key.element = i;
      weights[i] = bound * (2 * uniform(key) - 1);
    }
  }
  return weights;
}

}  // namespace lissom::learn
