#pragma once

// What a network is, apart from how it is evaluated or trained.

#include <string>
#include <vector>

#include "base/index.hpp"
#include "math/random.hpp"

namespace lissom::learn {

/// In the order of their names in training/words.hpp.
enum class Activation : unsigned char { tanh, relu, silu, elu };
enum class Form : unsigned char { mlp, residual };

/// An MLP is `depth` hidden layers h = f(W h + b) and a linear head. A residual network is a linear
/// layer into its width, `depth` blocks h += W2 f(W1 h + b1) + b2, and a linear head.
struct Architecture {
  Form form = Form::residual;
  Activation activation = Activation::tanh;
  int inputs = 1;
  int outputs = 1;
  int width = 64;
  int depth = 4;
  /// Of an MLP whose hidden layers differ. They replace `width` and `depth`.
  std::vector<int> widths{};
};

/// y = W x + b, then the activation or the sum with the input of the layer before.
struct Layer {
  int inputs = 0;
  int outputs = 0;
  /// Where W, of [outputs, inputs] by rows, starts among the weights. b follows it.
  Index first = 0;
  bool activates = false;
  bool closes_block = false;

  Index first_bias() const { return first + Index{inputs} * outputs; }
  Index end() const { return first_bias() + outputs; }
};

std::vector<Layer> layers_of(const Architecture& architecture);
Index weight_count(const Architecture& architecture);

/// Each W is uniform within 1 / sqrt(inputs), and each b is 0. The key's element is not used.
std::vector<double> initial_weights(const Architecture& architecture, RandomKey key);

/// Of each input, or each output, over the training data.
struct Scaling {
  std::vector<double> mean;
  /// 1 for a column that never changes.
  std::vector<double> deviation;
  std::vector<double> lowest;
  std::vector<double> highest;
};

/// y = outputs.mean + outputs.deviation * layers((x - inputs.mean) / inputs.deviation).
struct Network {
  std::string name;
  Architecture architecture;
  std::vector<double> weights;
  Scaling inputs;
  Scaling outputs;
};

}  // namespace lissom::learn
