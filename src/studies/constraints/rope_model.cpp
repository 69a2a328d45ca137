#include "math/dual.hpp"
#include "studies/constraints/curve.hpp"
#include "studies/constraints/model.hpp"
#include "studies/constraints/splines.hpp"

namespace lissom::constraints {
namespace {

/// One constraint on every run of `Count` particles, as solvers/pbf/rope_constraints.hpp has it.
template <std::size_t Count>
class Sweep {
 public:
  void set(const pbf::Table& table, double softness) {
    table_ = table;
    softness_ = softness;
    splines_.set({&table, 1});
  }

  void forget() { tape_.clear(); }

  void forward(const std::vector<double>& inverse_masses, Points& points) {
    for (std::size_t first = 0; first + Count <= points.size(); ++first) {
      Run run = take(points, first);
      tape_.push_back(run);
      const auto measure = pbf::measure_rope(run);
      pbf::project_rope(run, take(inverse_masses, first), measure, pbf::look_up(table_, measure.x),
                        softness_);
      std::ranges::copy(run, &points[first]);
    }
  }

  /// Of the last sweep that is not yet reversed.
  void reverse(const std::vector<double>& inverse_masses, Points& by_points) {
    for (Index first = std::ssize(by_points) - Index{Count}; first >= 0; --first) {
      reverse_run(tape_.back(), take(inverse_masses, first), &by_points[first]);
      tape_.pop_back();
    }
  }

  pbf::Table gradient() const { return splines_.gradient(0); }

 private:
  using Run = std::array<Point, Count>;

  template <class T>
  static std::array<T, Count> take(const std::vector<T>& values, std::size_t first) {
    std::array<T, Count> run{};
    std::copy_n(&values[first], Count, run.begin());
    return run;
  }

  void reverse_run(const Run& run, const std::array<double, Count>& w, Point* by) {
    const auto [x, gradients] = pbf::measure_rope(run);
    const auto [c, slope] = pbf::look_up(table_, x);
    double reach = 0;
    double by_step = 0;
    for (std::size_t k = 0; k < Count; ++k) {
      reach += w[k] * dot(gradients[k], gradients[k]);
      by_step -= w[k] * dot(gradients[k], by[k]);
    }
    const double denominator = slope * slope * reach + softness_;
    const double step = c * slope / denominator;
    const double by_denominator = -by_step * step / denominator;
    const double by_c = by_step * slope / denominator;
    const double by_slope = by_step * c / denominator + 2 * by_denominator * slope * reach;

    const Knot knot(x);
    const double beyond = std::max(x - 1, 0.0);
    splines_.reverse(knot, {{by_c}}, {{by_slope + beyond * by_c}});
    const double by_x = by_c * slope + (beyond > 0 ? 0 : by_slope * splines_.curvature(knot).at[0]);

    // The Hessian of x is symmetric, so a tangent gives its product with the adjoint.
    std::array<Vec3<Dual<double>>, Count> moving;
    for (std::size_t k = 0; k < Count; ++k) {
      const Point v = w[k] * (2 * by_denominator * slope * slope * gradients[k] - step * by[k]);
      moving[k] = {{run[k].x, v.x}, {run[k].y, v.y}, {run[k].z, v.z}};
    }
    const auto turned = pbf::measure_rope(moving).gradients;
    for (std::size_t k = 0; k < Count; ++k) {
      by[k] +=
          fma(by_x, gradients[k], Point{turned[k].x.slope, turned[k].y.slope, turned[k].z.slope});
    }
  }

  pbf::Table table_;
  double softness_ = 0;
  Splines<1> splines_;
  std::vector<Run> tape_;
};

/// The length's constraint is x - first_rest + length_scale network(x), so it starts as that of a
/// rope which is too short. The bend's is bend_scale x softplus(network(x)): a straight rope has no
/// direction to bend in.
class RopeModel final : public Model {
  static constexpr double first_rest = 0.4;
  static constexpr double length_scale = 0.1;
  static constexpr double bend_scale = 0.3;

 public:
  explicit RopeModel(const Design& design)
      : length_("length", 1, size_),
        bend_("bend", 1, size_),
        rope_{{}, design.dimensions, design.iterations, design.spacing, design.dt} {}

  std::vector<double> first_weights(const RandomKey& key) const override {
    std::vector<double> weights(size_);
    for (const Curve* curve : curves()) curve->start(key, weights);
    return weights;
  }

  void set_weights(std::span<const double> weights) override {
    pbf::RopeConstraints& tables = rope_.constraints;
    tables.length = length_.forward(weights);
    tables.bend = bend_outputs_ = bend_.forward(weights);
    for (int k = 0; k < pbf::table_points; ++k) {
      const double x = pbf::table_position(k);
      tables.length[k] = x - first_rest + length_scale * tables.length[k];
      tables.bend[k] = bend_scale * x * softplus(tables.bend[k]);
    }
    lengths_.set(tables.length, tables.length_softness);
    bends_.set(tables.bend, tables.bend_softness);
  }

  Points project(const Observation& observation) override {
    Points points = predict(observation, rope_.dt);
    inverse_masses_.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i] = points[i] / rope_.spacing;
      inverse_masses_[i] = observation.pinned[i] != 0 ? 0 : 1;
    }
    bends_.forget();
    lengths_.forget();
    for (int k = 0; k < rope_.iterations; ++k) {
      bends_.forward(inverse_masses_, points);
      lengths_.forward(inverse_masses_, points);
    }
    for (Point& point : points) point = rope_.spacing * point;
    return points;
  }

  void reverse(Points by_result) override {
    for (Point& by : by_result) by = rope_.spacing * by;
    for (int k = 0; k < rope_.iterations; ++k) {
      lengths_.reverse(inverse_masses_, by_result);
      bends_.reverse(inverse_masses_, by_result);
    }
  }

  void write_gradient(std::span<double> gradient) override {
    pbf::Table by_length = lengths_.gradient();
    pbf::Table by_bend = bends_.gradient();
    for (int k = 0; k < pbf::table_points; ++k) {
      by_length[k] *= length_scale;
      by_bend[k] *= bend_scale * pbf::table_position(k) * sigmoid(bend_outputs_[k]);
    }
    length_.reverse(by_length, gradient);
    bend_.reverse(by_bend, gradient);
  }

  std::variant<pbf::LearnedFluid, pbf::LearnedRope> constraint() const override { return rope_; }
  std::vector<const Curve*> curves() const override { return {&length_, &bend_}; }

 private:
  Index size_ = 0;
  Curve length_;
  Curve bend_;
  std::vector<double> bend_outputs_;
  pbf::LearnedRope rope_;
  Sweep<2> lengths_;
  Sweep<3> bends_;
  std::vector<double> inverse_masses_;
};

}  // namespace

std::unique_ptr<Model> make_rope_model(const Design& design) {
  return std::make_unique<RopeModel>(design);
}

}  // namespace lissom::constraints
