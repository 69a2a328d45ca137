#include <algorithm>

#include "studies/constraints/fluid_projection.hpp"
#include "studies/constraints/model.hpp"
#include "studies/constraints/terms.hpp"

namespace lissom::constraints {
namespace {

using pbf::LearnedForm;

LearnedForm form_of(ModelKind kind) {
  if (kind == ModelKind::gnn_linear) return LearnedForm::one_layer;
  return kind == ModelKind::gnn_two_layer ? LearnedForm::two_layer : LearnedForm::radial;
}

class FluidModel final : public Model {
 public:
  explicit FluidModel(const Design& design)
      : lattice_(design.dimensions, design.spacing / design.radius),
        // Had the lattice no compression to start with, the clamp would block all learning.
        kernel_("kernel", {.start = 1, .gain = 0.2}, lattice_, size_) {
    const ModelKind kind = design.kind;
    const bool thesis = design.as_in_thesis;
    const double slope2 = lattice_.slope2(lattice_.poly6());
    fluid_.form = form_of(kind);
    const bool graph = fluid_.form != LearnedForm::radial;
    fluid_.own_gradient = graph && thesis;
    fluid_.cohesion = design.cohesion;
    fluid_.relaxation = design.relaxation;
    fluid_.softness = design.softness * slope2;
    fluid_.dimensions = design.dimensions;
    fluid_.iterations = design.iterations;
    fluid_.spacing = design.spacing;
    fluid_.radius = design.radius;
    fluid_.dt = design.dt;

    // At this height a table sums to about 1 over the lattice.
    const double unit = lattice_.poly6()[1];
    if (graph) {
      features_.emplace("features", pbf::graph_features - 1, 0, 5 * unit, size_);
      node_.emplace(fluid_.form, size_);
    }
    if (fluid_.form == LearnedForm::two_layer) {
      filters_.emplace("filters", pbf::graph_channels, unit / 2, 2 * unit, size_);
    }
    if (kind == ModelKind::kernel_correction) {
      correction_.emplace(0.01 / slope2, thesis, size_);
    } else if (kind != ModelKind::kernel && !thesis) {
      repulsion_.emplace("repulsion", Amplitude{.start = 3e-4, .gain = 4}, std::nullopt, size_);
    }
    if (kind == ModelKind::viscosity && thesis) {
      free_viscosity_.emplace("viscosity", 1, 0, unit / 10, size_);
    } else if (kind == ModelKind::viscosity) {
      viscosity_.emplace("viscosity", Amplitude{.start = 0.03, .gain = 5, .bounded = true},
                         lattice_, size_);
    }
  }

  std::vector<double> first_weights(const RandomKey& key) const override {
    std::vector<double> weights(size_);
    for (const Curve* curve : curves()) curve->start(key, weights);
    if (node_) node_->start(key, weights);
    return weights;
  }

  void set_weights(Weights weights) override {
    fluid_.features = features_ ? features_->forward(weights) : std::vector<pbf::Table>{};
    fluid_.features.insert(fluid_.features.begin(), kernel_.forward(weights));
    if (node_) fluid_.node = node_->forward(weights);
    if (filters_) fluid_.filters = filters_->forward(weights);
    if (correction_) fluid_.repulsion = correction_->forward(weights, fluid_.features.front());
    if (repulsion_) fluid_.repulsion = repulsion_->forward(weights);
    if (viscosity_) fluid_.viscosity = viscosity_->forward(weights);
    if (free_viscosity_) fluid_.viscosity = free_viscosity_->forward(weights).front();
    projection_.set(fluid_);
  }

  Points project(const Observation& observation) override {
    if (!free_viscosity_) return projection_.project(observation);
    Observation unforced = observation;  // Equation 4.17.
    unforced.surroundings.forces = {};
    return projection_.project(unforced);
  }

  void reverse(Points by_result) override { projection_.reverse(std::move(by_result)); }

  void write_gradient(std::span<double> gradient) override {
    pbf::LearnedFluid by = projection_.gradient();
    if (free_viscosity_) free_viscosity_->reverse({&by.viscosity, 1}, gradient);
    if (viscosity_) viscosity_->reverse(by.viscosity, gradient);
    if (repulsion_) repulsion_->reverse(by.repulsion, gradient);
    if (correction_) correction_->reverse(by.repulsion, by.features.front(), gradient);
    if (filters_) filters_->reverse(by.filters, gradient);
    if (node_) node_->reverse(by.node, gradient);
    if (features_) features_->reverse(std::span(by.features).subspan(1), gradient);
    kernel_.reverse(by.features.front(), gradient);
  }

  std::variant<pbf::LearnedFluid, pbf::LearnedRope> constraint() const override { return fluid_; }

  std::vector<const Curve*> curves() const override {
    std::vector<const Curve*> all{&kernel_.curve()};
    const auto add = [&](const auto&... terms) {
      ((terms ? all.push_back(&terms->curve()) : void()), ...);
    };
    add(features_, filters_, correction_, repulsion_, viscosity_, free_viscosity_);
    return all;
  }

 private:
  Index size_ = 0;
  Lattice lattice_;
  Bell kernel_;
  std::optional<Waves> features_;
  std::optional<NodeTerm> node_;
  std::optional<Waves> filters_;
  std::optional<Correction> correction_;
  std::optional<Bell> repulsion_;
  std::optional<Bell> viscosity_;
  /// Of either sign.
  std::optional<Waves> free_viscosity_;
  pbf::LearnedFluid fluid_;
  FluidProjection projection_;
};

}  // namespace

std::unique_ptr<Model> make_fluid_model(const Design& design) {
  return std::make_unique<FluidModel>(design);
}

}  // namespace lissom::constraints
