#pragma once

// The seven models of chapter 4 of Zhang's thesis: how weights become a constraint, and the
// gradient of a loss by them, through all iterations of the projection.

#include <memory>
#include <span>
#include <variant>

#include "math/random.hpp"
#include "solvers/pbf/learned.hpp"
#include "solvers/pbf/rope_constraints.hpp"
#include "studies/constraints/observation.hpp"

namespace lissom::constraints {

class Curve;

/// In the order of the key's words.
enum class ModelKind : unsigned char {
  kernel,
  kernel_correction,
  abstract,
  gnn_linear,
  gnn_two_layer,
  viscosity,
  rope
};

struct Design {
  ModelKind kind = ModelKind::kernel_correction;
  /// As the thesis has it, and not mended.
  bool as_in_thesis = false;
  int dimensions = 2;
  int iterations = 10;
  /// [m], [m] and [s]
  double spacing = 1;
  double radius = 2;
  double dt = 1;
  double relaxation = 0.5;
  /// epsilon
  double softness = 0.01;
  bool cohesion = false;
};

/// It holds scratch, so each thread needs its own.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// The key's stream and element are not used.
  virtual std::vector<double> first_weights(const RandomKey& key) const = 0;
  /// They must outlive the calls below. Clears the gradient.
  virtual void set_weights(std::span<const double> weights) = 0;

  /// Where the model puts the particles of `next` [m], on either side of a period.
  virtual Points project(const Observation& observation) = 0;
  /// Takes the derivative of a loss by the last result [1/m], and adds to the gradient.
  virtual void reverse(Points by_result) = 0;
  virtual void write_gradient(std::span<double> gradient) = 0;

  /// What a solver takes.
  virtual std::variant<pbf::LearnedFluid, pbf::LearnedRope> constraint() const = 0;
  virtual std::vector<const Curve*> curves() const = 0;
};

std::unique_ptr<Model> make_fluid_model(const Design& design);
std::unique_ptr<Model> make_rope_model(const Design& design);

inline std::unique_ptr<Model> make_model(const Design& design) {
  return design.kind == ModelKind::rope ? make_rope_model(design) : make_fluid_model(design);
}

}  // namespace lissom::constraints
