#pragma once

// The networks that fill tables. All weights of a model lie end to end in one vector.

#include <span>
#include <string>

#include "learn/passes.hpp"
#include "solvers/pbf/table.hpp"

namespace lissom::constraints {

double softplus(double x);
/// Its slope.
double sigmoid(double x);

/// A network of one number in [0, 1], at the control points of a table or at as many other places.
class Curve {
 public:
  /// Its weights start at `next`, which moves past them.
  Curve(std::string name, int outputs, Index& next);

  /// The key's stream and element are not used.
  void start(RandomKey key, std::span<double> weights) const;
  /// By control point, and then by output.
  std::vector<double> forward(std::span<const double> weights);
  std::vector<double> forward(std::span<const double> weights, const pbf::Table& places);
  /// Writes its part of the gradient.
  void reverse(const std::vector<double>& by_outputs, std::span<double> gradient);
  pbf::Table by_places(const std::vector<double>& by_outputs);

  /// With the weights of the last forward pass.
  learn::Network network() const;

 private:
  std::string name_;
  learn::Architecture architecture_;
  Index first_;
  Index size_;
  learn::Passes<double, Host> passes_;
  std::span<const double> weights_;
  std::vector<double> inputs_;
  std::vector<double> outputs_;
};

}  // namespace lissom::constraints
