#include "learn/evaluator.hpp"

#include <algorithm>

#include "learn/passes.hpp"

namespace lissom::learn {

struct Evaluator::Parts {
  explicit Parts(const Network& trained)
      : network(trained),
        inputs(trained.architecture.inputs),
        outputs(trained.architecture.outputs),
        directions(std::min(inputs, outputs)),
        passes(trained.architecture, directions),
        x(inputs),
        identity(directions * directions) {
    for (Index i = 0; i < directions; ++i) identity[i * directions + i] = 1;
  }

  Network network;
  Index inputs;
  Index outputs;
  /// A Jacobian takes a row for each input or for each output, whichever are fewer.
  Index directions;
  Passes<double, Host> passes;
  std::vector<double> x;
  std::vector<double> identity;
};

Evaluator::Evaluator(const Network& network) : parts_(std::make_unique<Parts>(network)) {}
Evaluator::Evaluator(Evaluator&& other) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&& other) noexcept = default;
Evaluator::~Evaluator() = default;

void Evaluator::evaluate(std::span<const double> x, std::span<double> y) {
  Parts& p = *parts_;
  expect(std::ssize(x) == p.inputs && std::ssize(y) == p.outputs, "a point fits its network");
  const Network& network = p.network;
  for (Index i = 0; i < p.inputs; ++i) {
    p.x[i] = (x[i] - network.inputs.mean[i]) / network.inputs.deviation[i];
  }
  const auto scaled = p.passes.forward({network.weights.data(), std::ssize(network.weights)},
                                       {p.x.data(), p.inputs});
  for (Index o = 0; o < p.outputs; ++o) {
    y[o] = network.outputs.mean[o] + network.outputs.deviation[o] * scaled[o];
  }
}

void Evaluator::linearise(std::span<const double> x, std::span<double> y,
                          std::span<double> jacobian) {
  evaluate(x, y);
  Parts& p = *parts_;
  expect(std::ssize(jacobian) == p.outputs * p.inputs, "a Jacobian fits its network");
  const Span<const double, Host> identity(p.identity.data(), std::ssize(p.identity));
  const bool by_outputs = p.directions == p.outputs;
  const auto slopes = by_outputs ? p.passes.reverse(identity) : p.passes.tangent(identity);
  for (Index o = 0; o < p.outputs; ++o) {
    for (Index i = 0; i < p.inputs; ++i) {
      jacobian[o * p.inputs + i] = slopes[by_outputs ? o * p.inputs + i : i * p.outputs + o] *
                                   p.network.outputs.deviation[o] / p.network.inputs.deviation[i];
    }
  }
}

}  // namespace lissom::learn
