#pragma once

// Makes a model and its first state from a description along the beam.

#include <functional>
#include <optional>

#include "solvers/spline/model.hpp"

namespace lissom::spline {

struct Section {
  /// EA [N]
  double stretch = 0;
  /// EI about the director, EI across it, and GJ [N m^2].
  Vector stiffness;
  /// [kg/m] and [kg m]
  double mass = 0;
  double inertia = 0;
  /// The rates at which velocity and spin decay [1/s].
  double damping = 0;
  double twist_damping = 0;
};

struct PointMass {
  double share = 0;
  /// [kg]
  double mass = 0;
};

/// Its functions take shares of the length, in which the curves must run at a steady speed.
struct Design {
  std::function<Vector(double)> curve;
  std::function<Section(double)> section;
  /// It rests in the shape of `rest_curve`, or turning at the rates `natural`, or else as drawn.
  std::function<Vector(double)> rest_curve;
  std::function<Vector(double)> natural;
  /// Otherwise that of its rest shape [m].
  std::optional<double> rest_length;
  /// At the root. Where the beam starts along it, x is taken.
  Vector director{0, 0, 1};
  /// From root to tip at the start [rad].
  double twist = 0;
  /// Whether stretching is integrated by the basis's reduced rule, or else by Gauss's.
  bool reduced = true;
  std::vector<PointMass> masses;
  /// The shares of the model's stations.
  std::vector<double> stations;
  std::vector<Hold> holds;
};

class Beam {
 public:
  Beam(Basis basis, const Design& design);

  const Basis& basis() const { return basis_; }
  const Model& model() const { return model_; }
  /// At rest.
  const State& start() const { return start_; }
  /// With derivatives by the length at rest.
  Station station(double share) const;
  /// The largest distance of the spline from the drawn curve, share by share [m].
  double fit_error() const { return fit_error_; }

 private:
  /// Length at rest per share [m].
  double speed(const Station& by_share) const;
  void add_spans(const Design& design);
  void add_stretch_points(const Design& design);
  void add_mass(const Station& at, double mass, double inertia, const Section& section);
  /// A state with untwisted frames.
  State state_of(std::vector<Four> points, const Vector& director) const;
  void set_natural_rates(const Design& design);

  Basis basis_;
  std::vector<Four> rest_;
  double rest_scale_ = 1;
  Model model_;
  State start_;
  double fit_error_ = 0;
};

}  // namespace lissom::spline
