#include "studies/constraints/terms.hpp"

#include <cmath>
#include <numeric>

#include "base/hash.hpp"
#include "studies/constraints/node.hpp"

namespace lissom::constraints {
namespace {

using pbf::graph_features;
using pbf::radial_points;
using pbf::table_points;

/// Of control point k.
double envelope(int k) {
  const double q = pbf::table_position(k);
  return k < radial_points ? (1 - q * q) * (1 - q * q) : 0;
}

/// The node network sees this many times the compression, which is a few percent.
constexpr double density_gain = 5;
constexpr Index in_count = Index{node_width} * graph_features;

}  // namespace

pbf::Sloped<double> Amplitude::at(double weight) const {
  if (!bounded) return {start * std::exp(gain * weight), gain * start * std::exp(gain * weight)};
  const double value = sigmoid(gain * weight + std::log(start / (1 - start)));
  return {value, gain * value * (1 - value)};
}

Bell::Bell(std::string name, const Amplitude& amplitude, std::optional<Lattice> lattice,
           Index& next)
    : curve_(std::move(name), 1, next),
      own_weight_(next++),
      amplitude_(amplitude),
      lattice_(std::move(lattice)),
      shape_(table_points) {}

pbf::Table Bell::forward(Weights weights) {
  outputs_ = curve_.forward(weights);
  factor_ = amplitude_.at(weights[own_weight_]);
  for (int k = 0; k < table_points; ++k) shape_[k] = softplus(outputs_[k]) * envelope(k);
  sum_ = lattice_ ? lattice_->sum(shape_) : 1;
  pbf::Table table(table_points);
  for (int k = 0; k < table_points; ++k) {
    shape_[k] /= sum_;
    table[k] = factor_.value * shape_[k];
  }
  return table;
}

void Bell::reverse(const pbf::Table& by_table, std::span<double> gradient) {
  const double by_factor = std::inner_product(shape_.begin(), shape_.end(), by_table.begin(), 0.0);
  gradient[own_weight_] = by_factor * factor_.slope;
  const pbf::Table in_sum = lattice_ ? lattice_->sum_gradient() : pbf::Table(table_points);
  std::vector<double> by_outputs(table_points);
  for (int k = 0; k < table_points; ++k) {
    by_outputs[k] = factor_.value / sum_ * (by_table[k] - by_factor * in_sum[k]) * envelope(k) *
                    sigmoid(outputs_[k]);
  }
  curve_.reverse(by_outputs, gradient);
}

Waves::Waves(std::string name, int count, double offset, double scale, Index& next)
    : curve_(std::move(name), count, next), count_(count), offset_(offset), scale_(scale) {}

std::vector<pbf::Table> Waves::forward(Weights weights) {
  const std::vector<double> outputs = curve_.forward(weights);
  std::vector<pbf::Table> tables(count_, pbf::Table(table_points));
  for (int k = 0; k < radial_points; ++k) {
    for (int m = 0; m < count_; ++m) {
      tables[m][k] = (offset_ + scale_ * outputs[k * count_ + m]) * envelope(k);
    }
  }
  return tables;
}

void Waves::reverse(std::span<const pbf::Table> by_tables, std::span<double> gradient) {
  std::vector<double> by_outputs(by_tables.size() * table_points);
  for (int k = 0; k < radial_points; ++k) {
    for (int m = 0; m < count_; ++m) {
      by_outputs[k * count_ + m] = scale_ * envelope(k) * by_tables[m][k];
    }
  }
  curve_.reverse(by_outputs, gradient);
}

Correction::Correction(double scale, bool as_in_thesis, Index& next)
    : curve_("correction", 1, next), scale_(scale), as_in_thesis_(as_in_thesis) {}

double Correction::s(int k) const {
  return scale_ * (as_in_thesis_ ? outputs_[k] : z_[k] * softplus(outputs_[k]));
}

/// -dW/dq. The first control point takes that of the second, where q is 0.
double Correction::fall(int k) const {
  const int at = std::max(k, 1);
  return (kernel_[at - 1] - kernel_[at + 1]) * pbf::table_pieces / 2;
}

pbf::Table Correction::forward(Weights weights, const pbf::Table& kernel) {
  z_ = kernel_ = kernel;
  for (double& z : z_) z /= kernel[1];
  outputs_ = curve_.forward(weights, z_);
  pbf::Table table(table_points);
  for (int k = 0; k < radial_points; ++k) table[k] = s(k) * fall(k);
  return table;
}

void Correction::reverse(const pbf::Table& by_table, pbf::Table& by_kernel,
                         std::span<double> gradient) {
  std::vector<double> by_outputs(table_points);
  for (int k = 0; k < radial_points; ++k) {
    by_outputs[k] =
        by_table[k] * fall(k) * scale_ * (as_in_thesis_ ? 1 : z_[k] * sigmoid(outputs_[k]));
  }
  curve_.reverse(by_outputs, gradient);
  pbf::Table by_z = curve_.by_places(by_outputs);
  for (int k = 0; k < radial_points; ++k) {
    if (!as_in_thesis_) by_z[k] += by_table[k] * fall(k) * scale_ * softplus(outputs_[k]);
    by_kernel[k] += by_z[k] / kernel_[1];
    by_kernel[1] -= by_z[k] * z_[k] / kernel_[1];
    const double by_difference = by_table[k] * s(k) * pbf::table_pieces / 2;
    by_kernel[std::max(k, 1) - 1] += by_difference;
    by_kernel[std::max(k, 1) + 1] -= by_difference;
  }
}

NodeTerm::NodeTerm(pbf::LearnedForm form, Index& next)
    : outputs_(form == pbf::LearnedForm::one_layer ? 1 : 2 * pbf::graph_channels), first_(next) {
  next += in_count + node_width + Index{outputs_} * (node_width + 1);
}

double NodeTerm::output_scale(Index output) const {
  return outputs_ > 1 && output >= pbf::graph_channels ? 0.2 : 0.02;
}

void NodeTerm::start(RandomKey key, std::span<double> weights) const {
  key.stream = hash("constraint node");
  for (Index i = 0; i < in_count; ++i) {
    key.element = i;
    weights[first_ + i] = (2 * uniform(key) - 1) / std::sqrt(graph_features);
  }
}

pbf::NodeNetwork NodeTerm::forward(Weights weights) const {
  auto next = weights.begin() + first_;
  const auto take = [&](Index count) {
    next += count;
    return std::vector<double>(next - count, next);
  };
  pbf::NodeNetwork network{take(in_count), take(node_width), take(Index{outputs_} * node_width),
                           take(outputs_)};
  for (Index u = 0; u < node_width; ++u) {
    network.in_biases[u] -= network.in_weights[u * graph_features] *= density_gain;
    for (Index m = 0; m < outputs_; ++m) network.out_weights[m * node_width + u] *= output_scale(m);
  }
  for (int m = 0; m < outputs_; ++m) {
    network.out_biases[m] =
        network.out_biases[m] * output_scale(m) + (m >= pbf::graph_channels ? 1 : 0);
  }
  return network;
}

void NodeTerm::reverse(const pbf::NodeNetwork& by_network, std::span<double> gradient) const {
  pbf::NodeNetwork by = by_network;
  for (Index u = 0; u < node_width; ++u) {
    double& by_weight = by.in_weights[u * graph_features];
    by_weight = density_gain * (by_weight - by.in_biases[u]);
    for (Index m = 0; m < outputs_; ++m) by.out_weights[m * node_width + u] *= output_scale(m);
  }
  for (int m = 0; m < outputs_; ++m) by.out_biases[m] *= output_scale(m);
  auto next = gradient.begin() + first_;
  for (const auto* part : {&by.in_weights, &by.in_biases, &by.out_weights, &by.out_biases}) {
    next = std::ranges::copy(*part, next).out;
  }
}

}  // namespace lissom::constraints
