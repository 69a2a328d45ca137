#pragma once

// The sparse equations of one Newton step.

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "solvers/rod/model.hpp"

namespace lissom::implicit_rod {

using Vector = Vec3<double>;

/// A number for each unknown: four for each vertex, and then one for the tension of each edge. A
/// vertex has its position and the turn of the edge that begins there.
class Unknowns {
 public:
  explicit Unknowns(const rod::Model& model)
      : values(4 * model.point_masses.size() + model.edges.size()), vertices_(model.vertices()) {}

  Vector move(int v) const { return {values[4 * v], values[4 * v + 1], values[4 * v + 2]}; }
  void add_move(int v, const Vector& by) {
    values[4 * v] += by.x;
    values[4 * v + 1] += by.y;
    values[4 * v + 2] += by.z;
  }
  double& turn(int v) { return values[4 * v + 3]; }
  double turn(int v) const { return values[4 * v + 3]; }
  double& tension(int edge) { return values[4 * vertices_ + edge]; }
  double tension(int edge) const { return values[4 * vertices_ + edge]; }

  std::vector<double> values;

 private:
  int vertices_;
};

/// A linear function of the unknowns of a Block's vertices.
struct Form {
  std::array<double, 16> of{};

  Form& add(int slot, const Vector& by_move) {
    of[4 * slot] += by_move.x;
    of[4 * slot + 1] += by_move.y;
    of[4 * slot + 2] += by_move.z;
    return *this;
  }
  Form& add(double weight, const Form& other) {
    for (int i = 0; i < 16; ++i) of[i] += weight * other.of[i];
    return *this;
  }
};

/// The part of the matrix that joins up to four different vertices.
struct Block {
  int count = 0;
  std::array<int, 4> vertices{};
  std::array<Form, 16> rows{};

  /// Adds weight * a b^T.
  void add(double weight, const Form& a, const Form& b) {
    for (int i = 0; i < 4 * count; ++i) {
      if (a.of[i] != 0) rows[i].add(weight * a.of[i], b);
    }
  }
  /// Adds weight * (a b^T + b a^T).
  void add_both(double weight, const Form& a, const Form& b) {
    add(weight, a, b);
    add(weight, b, a);
  }
};

/// Pairs of vertices.
using Links = std::vector<std::pair<int, int>>;

class LinearSystem {
 public:
  explicit LinearSystem(const rod::Model& model);
  LinearSystem(const LinearSystem&) = delete;
  LinearSystem& operator=(const LinearSystem&) = delete;
  ~LinearSystem();

  /// Empties the matrix. Blocks may join the vertices of a hinge, and those that are linked.
  void clear(const Links& links);
  const Links& links() const;
  /// The block is symmetric.
  void add(const Block& block);
  /// Adds the block's antisymmetric part.
  void add_skew(const Block& block);
  void add_diagonal(int vertex, double by_move, double by_turn);
  /// The equation of an edge's tension: direction . (move of `to` - move of `from`) - compliance *
  /// tension.
  void set_tension(int edge, const Vector& direction, double compliance);

  /// Keeps the matrix as it is, so that each restore() can take back what is added later.
  void save();
  void restore();

  /// The moves of the held vertices will be given. Returns by vertex how many negative pivots the
  /// symmetric part has beyond one for each tension, or nothing if it is singular. Their sum over
  /// rods that are joined counts the modes of negative stiffness.
  std::vector<int> factorize(std::span<const int> held);
  /// Takes the right-hand side, which for a held vertex is its move.
  Unknowns solve(const Unknowns& right) const;
  /// By vertex, its share of step . matrix . step, without the tensions [J].
  std::vector<double> work(const Unknowns& step) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace lissom::implicit_rod
