#pragma once

#include <memory>
#include <span>

#include "learn/network.hpp"

namespace lissom::learn {

/// A trained network at one point at a time, in the units of its data, in double precision on the
/// host. It copies the network, and holds scratch: each thread needs its own.
class Evaluator {
 public:
  explicit Evaluator(const Network& network);
  Evaluator(Evaluator&& other) noexcept;
  Evaluator& operator=(Evaluator&& other) noexcept;
  ~Evaluator();

  void evaluate(std::span<const double> x, std::span<double> y);
  /// Also gives dy/dx, of [outputs, inputs] by rows.
  void linearise(std::span<const double> x, std::span<double> y, std::span<double> jacobian);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace lissom::learn
