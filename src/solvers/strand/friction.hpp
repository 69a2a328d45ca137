#pragma once

// Solves A x = b + J^T f(J x) for the forces f of contacts. Each law of force is the slope of a
// convex potential, so Newton's method with a line search converges from anywhere.

#include <span>
#include <vector>

#include "solvers/strand/forces.hpp"

namespace lissom::strand {

struct Contact {
  int site = 0;
  /// Its place in Model::reaches and State::grips.
  int slot = 0;
  Vector normal;
  /// How far it is from touching [m].
  double gap = 0;
  /// The force of its springs for x = 0, before the law limits it [N].
  Vector trial;
  /// How far the prescribed motions have shifted it against the obstacle [m].
  Vector slip;
  double friction = 0;
  /// The largest force along the surface, under Law::bounded [N].
  double bound = 0;

  /// Since it last stuck [m].
  double slid = 0;

  /// The results.
  Vector force;
  bool slides = false;
};

struct ContactLaw {
  enum class Limit : unsigned char {
    /// The springs' force is projected onto the friction cone.
    cone,
    /// It only pushes, and its part along the surface is cut at `bound`.
    bounded,
  };
  Limit limit = Limit::bounded;
  /// Of the springs along the normal and the surface, which a cone needs equal [N/m].
  double normal_stiffness = 0;
  double sticking_stiffness = 0;
  /// Newton's method stops when it can gain no more than this [J].
  double tolerance = 0;
};

class FrictionSolver {
 public:
  /// A is positive definite, and x holds a first guess. The contacts are in the order of their
  /// sites. False if it did not converge; their forces then still obey the law.
  bool solve(Posture& posture, const Dense& a, std::span<const double> b, const ContactLaw& law,
             std::span<Contact> contacts, std::vector<double>& x);

  /// The same under Coulomb's law: it solves again until each bound is its friction times its
  /// normal force.
  bool solve_coulomb(Posture& posture, const Dense& a, std::span<const double> b,
                     const ContactLaw& law, std::span<Contact> contacts, std::vector<double>& x);

 private:
  double search_line(const ContactLaw& law, std::span<const Contact> contacts, double slope,
                     double curvature, double decrement) const;

  Dense matrix_;
  std::vector<double> residual_, gradient_, step_, product_;
  /// By contact: J x and J step.
  std::vector<Vector> shifts_, directions_;
  std::vector<Push> pushes_;
  std::vector<Form> forms_;
};

}  // namespace lissom::strand
