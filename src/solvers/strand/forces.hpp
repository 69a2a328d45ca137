#pragma once

// From forces, masses and springs at a strand's sites to those of its coordinates. Each takes one
// sweep from tip to root, since a coordinate moves all beyond its element as a rigid body.

#include <span>
#include <vector>

#include "math/symmetric.hpp"
#include "solvers/strand/dense.hpp"
#include "solvers/strand/model.hpp"
#include "solvers/strand/quadrature.hpp"

namespace lissom::strand {

using Tensor = Symmetric<double>;

/// across * I + (along - across) * n n^T, for a unit vector n.
inline Tensor axial(const Vector& n, double along, double across) {
  const Vector m = (along - across) * n;
  return {across + m.x * n.x, across + m.y * n.y, across + m.z * n.z,
          m.x * n.y,          m.x * n.z,          m.y * n.z};
}

inline Tensor operator+(const Tensor& a, const Tensor& b) {
  return {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

inline Vector across(const Vector& v, const Vector& unit) { return fma(-dot(v, unit), unit, v); }

// Lists of these two are in the order of their sites.

struct Push {
  int site = 0;
  Vector force;
  Vector torque;
};

/// A quadratic form in a site's shift and turn: its mass and inertia, or springs.
struct Form {
  int site = 0;
  Tensor shift;
  Tensor turn;
};

/// The sites of a strand in one shape.
class Posture {
 public:
  struct Point {
    /// Its position less the root's [m].
    Vector arm;
    Vector tangent;
    Screws own;
  };

  /// The model must outlive the use of this.
  void place(const Model& model, const Helix& helix);

  const Point& operator[](int site) const { return points_[site]; }

  /// Takes a small change of the coordinates, which must stay as it is while shift() and turn() are
  /// asked. Returns the largest turn at the end of an element [rad].
  double move(std::span<const double> change);
  Vector shift(int site) const;
  Vector turn(int site) const;

  /// Adds J^T force + A^T torque.
  void add_pushes(std::span<const Push> pushes, std::span<double> sums) const;
  /// Adds J^T shift J + A^T turn A.
  void add_forms(std::span<const Form> forms, Dense& matrix) const;
  /// Adds the second derivatives of the potential of forces that keep their directions, by site.
  void add_hessian(std::span<const Vector> forces, Dense& matrix) const;

 private:
  /// Calls `visit` with each node of a site's element and its weight in the integral up to there.
  template <class Visit>
  void up_to(const Site& site, const Visit& visit) const;

  const Model* model_ = nullptr;
  Quadrature quadrature_;
  std::vector<Point> points_;
  /// By node: the integrands of the screws.
  std::vector<Screws> densities_;
  std::span<const double> change_;
  /// By element: the motion that those before it give it.
  std::vector<Screw> carried_;
};

}  // namespace lissom::strand
