#pragma once

// What obstacles, wind and loads do to a strand in one shape.

#include <span>
#include <vector>

#include "solvers/strand/friction.hpp"

namespace lissom::strand {

/// All that a step or a solve overwrites. One serves any number of strands, one after another.
struct Scratch {
  Posture posture;
  FrictionSolver friction;
  Helix helix;
  Dense matrix;
  std::vector<double> force, change;
  /// By site.
  std::vector<Push> pushes;
  std::vector<Form> forms;
  std::vector<Vector> carried;
  std::vector<Contact> contacts;
  /// Of the obstacles, at the two ends of a span.
  std::vector<geometry::Pose<double>> before, after;
};

/// [s]
struct Span {
  double from = 0;
  double to = 0;
};

/// Places the posture with the state's coordinates, on the root where it is at the span's end.
/// `carried` gets how far that has moved each site. Returns the root's turn [rad].
Vector carry(const Model& model, const State& state, double time, Scratch& scratch);

/// After carry(): lists the probes that are near an obstacle at the span's end.
void find_contacts(const Model& model, const World& world, const State& state, Span span,
                   Scratch& scratch);

ContactLaw coulomb_law(const Model& model);

/// Whether the posture's move leaves each probe near enough to where its obstacle was measured.
bool contacts_hold(const World& world, const Scratch& scratch);

/// Stores the contacts' forces as the grips, and adds them to the pulls.
void keep_contacts(const Scratch& scratch, State& state);

/// Adds the loads to pushes that are by site.
void add_loads(const Model& model, Span span, std::span<Push> pushes);

/// The drag on a site over its speed across the air [kg/s], for a relative velocity.
double drag_of(const Model& model, const Wind& wind, int site, const Vector& tangent,
               const Vector& relative);

/// Of the elastic energy: subtracts K (q - natural).
void add_elastic_forces(const Model& model, const Helix& helix, std::span<double> forces);

/// Adds what the contacts that push resist a small move with: to `springs` their own stiffness,
/// along the surface too if they have friction, and else to `hessian` the surface's curvature.
void add_contact_stiffness(const Model& model, const World& world, const Scratch& scratch,
                           Dense& springs, Dense& hessian);

}  // namespace lissom::strand
