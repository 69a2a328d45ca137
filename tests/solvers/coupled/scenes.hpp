#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <numbers>
#include <vector>

#include "exec/counters.hpp"
#include "solvers/coupled/simulation.hpp"
#include "solvers/rod/measures.hpp"
#include "solvers/rod/stable_step.hpp"

namespace lissom::coupled::test {

using Vector = Vec3<double>;
using rod::Control;
using rod::Section;
inline constexpr double pi = std::numbers::pi;

/// Of a round rod whose shear modulus is 0.4 of Young's.
inline Section round_section(double radius, double modulus, double density) {
  const double area = pi * radius * radius;
  const double moment = area * radius * radius / 4;
  return {.stretch = modulus * area,
          .bend_1 = modulus * moment,
          .bend_2 = modulus * moment,
          .twist = 0.8 * modulus * moment,
          .mass = density * area,
          .inertia = 2 * density * moment};
}

/// Along curve(s) for s from 0 to 1, with the lengths that it has there, and straight at rest.
inline rod::RodShape shape_along(const std::function<Vector(double)>& curve, int edges,
                                 double radius, const Section& section, bool closed = false) {
  rod::RodShape shape;
  shape.closed = closed;
  for (int k = 0; k < edges + (closed ? 0 : 1); ++k) shape.points.push_back(curve(1.0 * k / edges));
  for (int e = 0; e < edges; ++e) {
    shape.rest_lengths.push_back(
        norm(shape.points[(e + 1) % shape.points.size()] - shape.points[e]));
  }
  shape.directors = rod::transported_directors(shape.points, closed, {0, 0, 1});
  shape.radii.assign(edges, radius);
  shape.sections.assign(edges, section);
  shape.rest.resize(shape.points.size());
  return shape;
}

inline rod::RodShape straight(const Vector& from, const Vector& to, int edges, double radius,
                              const Section& section) {
  return shape_along([&](double s) { return from + s * (to - from); }, edges, radius, section);
}

/// Adds a handle, and returns the control that holds it where it is.
inline Control hold(Model& model, int vertex, bool clamped = false) {
  model.rods.handles.push_back(
      {.vertex = vertex, .clamp = clamped ? rod::add_clamp(model.rods, vertex) : -1});
  Control control;
  control.position = model.rods.start.positions[vertex];
  control.grip = 1;
  return control;
}

/// Adds a handle, and returns the control that loads it.
inline Control load(Model& model, int vertex, const Vector& force, const Vector& torque = {}) {
  model.rods.handles.push_back({.vertex = vertex, .takes_torque = norm(torque) > 0});
  Control control;
  control.force = force;
  control.torque = torque;
  return control;
}

/// One case, with its controls for each interval.
struct Episode {
  Model model;
  double dt = 0;
  int stride = 1;
  std::vector<std::vector<Control>> controls;
};

/// A simulation of one case, whose model must outlive it.
class Lone {
 public:
  Lone(const Model& model, double dt, Precision precision = Precision::float64,
       const Processor& processor = {}) {
    const Model* const only = &model;
    simulation_ = make_simulation({&only, 1}, {&dt, 1}, precision, processor, counters_);
  }

  /// One interval.
  State advance(const std::vector<Control>& controls, int steps) {
    const Steps lane{1, controls};
    simulation_->advance({&lane, 1}, steps);
    return simulation_->state(0);
  }
  Simulation* operator->() const { return simulation_.get(); }

 private:
  Counters counters_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace lissom::coupled::test
