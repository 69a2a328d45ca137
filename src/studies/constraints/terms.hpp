#pragma once

// The tables and the node network of a fluid, as functions of weights. A term takes its weights
// from `next` on and moves that past them. Its `reverse` takes the derivative of a loss by what its
// last `forward` gave, and writes its part of the gradient.

#include <optional>

#include "solvers/pbf/learned.hpp"
#include "studies/constraints/curve.hpp"
#include "studies/constraints/lattice.hpp"

namespace lissom::constraints {

using Weights = std::span<const double>;

/// A factor that is `start` at the weight 0, and whose logarithm grows as `gain` times the weight.
struct Amplitude {
  double start = 1;
  double gain = 1;
  /// It then levels off at 1.
  bool bounded = false;

  pbf::Sloped<double> at(double weight) const;
};

/// amplitude softplus(network(q)) (1 - q^2)^2, which is never negative. With a lattice, the
/// amplitude is its sum over that.
class Bell {
 public:
  Bell(std::string name, const Amplitude& amplitude, std::optional<Lattice> lattice, Index& next);

  const Curve& curve() const { return curve_; }
  pbf::Table forward(Weights weights);
  void reverse(const pbf::Table& by_table, std::span<double> gradient);

 private:
  Curve curve_;
  Index own_weight_;
  Amplitude amplitude_;
  std::optional<Lattice> lattice_;
  std::vector<double> outputs_;
  pbf::Sloped<double> factor_{};
  double sum_ = 1;
  /// Without the amplitude.
  pbf::Table shape_;
};

/// Tables of (offset + scale network(q)) (1 - q^2)^2.
class Waves {
 public:
  Waves(std::string name, int count, double offset, double scale, Index& next);

  const Curve& curve() const { return curve_; }
  std::vector<pbf::Table> forward(Weights weights);
  void reverse(std::span<const pbf::Table> by_tables, std::span<double> gradient);

 private:
  Curve curve_;
  int count_;
  double offset_;
  double scale_;
};

/// The artificial pressure s(z) of z = W / W(0), pushing along the kernel's own slope. Mended, s is
/// `scale` z softplus(network(z)); in the thesis it is `scale` network(z), of either sign.
class Correction {
 public:
  Correction(double scale, bool as_in_thesis, Index& next);

  const Curve& curve() const { return curve_; }
  pbf::Table forward(Weights weights, const pbf::Table& kernel);
  /// Adds to `by_kernel`.
  void reverse(const pbf::Table& by_table, pbf::Table& by_kernel, std::span<double> gradient);

 private:
  double s(int k) const;
  double fall(int k) const;

  Curve curve_;
  double scale_;
  bool as_in_thesis_;
  pbf::Table kernel_;
  pbf::Table z_;
  std::vector<double> outputs_;
};

/// It starts with a = 0 and b = 1, or with no output, so that the constraint starts as the density.
class NodeTerm {
 public:
  NodeTerm(pbf::LearnedForm form, Index& next);

  void start(RandomKey key, std::span<double> weights) const;
  pbf::NodeNetwork forward(Weights weights) const;
  void reverse(const pbf::NodeNetwork& by_network, std::span<double> gradient) const;

 private:
  double output_scale(Index output) const;

  int outputs_;
  Index first_;
};

}  // namespace lissom::constraints
