#pragma once

#include <functional>

#include "learn/passes.hpp"
#include "optimize/adam.hpp"
#include "optimize/optimizer.hpp"

namespace lissom::optimize {

using Floats = std::vector<float>;
using Rows = std::span<const float>;

/// An MLP that is being trained, in single precision on the host. A batch is cut into parts of a
/// fixed size, which threads and ranks share, so the passes are collective.
class Net {
 public:
  /// Writes the derivative of the loss by one row of outputs, and does nothing else.
  using Loss = std::function<void(Index row, Rows outputs, std::span<float> by_outputs)>;

  /// The head starts small, so the first outputs are near 0.
  Net(learn::Architecture architecture, const RandomKey& key, Adam<float> adam, const Team& team);

  const learn::Architecture& architecture() const { return architecture_; }
  Floats& weights() { return weights_; }
  const Floats& weights() const { return weights_; }

  Floats evaluate(Rows inputs);
  Floats by_inputs(Rows inputs, const Loss& loss);
  Floats by_weights(Rows inputs, const Loss& loss);
  /// One step of Adam. False if the gradient is not finite, and nothing has changed.
  bool descend(Rows gradient, double rate) { return adam_.descend(weights_, gradient, rate); }
  /// Moves the weights this share of the way to those of another.
  void follow(const Net& leader, float share);

  static void fields(auto& self, auto& visit) { visit(self.weights_, self.adam_); }

 private:
  using Passes = learn::Passes<float, Host>;
  /// Gets the part's first row and outputs, after its forward pass, and writes its result.
  using Finish = std::function<void(Passes&, Index first, Rows outputs, std::span<float> result)>;

  /// The results of all parts, in order, of `part_size` numbers each.
  Floats by_parts(Rows inputs, Index part_size, const Finish& finish);
  Floats slopes(const Loss& loss, Index first, Rows outputs) const;

  learn::Architecture architecture_;
  Team team_;
  Floats weights_;
  Adam<float> adam_;
  /// By thread.
  std::vector<Passes> passes_;
};

}  // namespace lissom::optimize
