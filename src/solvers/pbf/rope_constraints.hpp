#pragma once

// The constraints of a position-based rope, given or learned.
//
// Lengths are in spacings d. A constraint C is a table of one measure x of two or three particles.
// With w the inverse mass, 1 or for a pinned particle 0, projecting it moves each of them by
//
//   -w_k C C' grad_k x / (C'^2 sum_l w_l |grad_l x|^2 + softness)
//
// An iteration projects the bends one after another along the rope, and then the segments, each
// from the positions that the one before left (Gauss-Seidel).

#include <array>

#include "solvers/pbf/table.hpp"

namespace lissom::pbf {

struct RopeConstraints {
  /// Of half a segment's length, so that the table ends at two spacings.
  Table length;
  /// Of sin(angle / 2) = sqrt((1 - cos angle) / 2), which is 0 where the rope is straight.
  Table bend;
  /// Beside so small a softness the scale of C does not matter, and the length is met at once.
  double length_softness = 1e-6;
  /// Beside this one, the scale of C is the stiffness.
  double bend_softness = 1;
};

struct LearnedRope {
  RopeConstraints constraints;

  // What it was trained at.
  int dimensions = 2;
  int iterations = 10;
  /// [m] and [s]
  double spacing = 0;
  double dt = 0;
};

template <class T, std::size_t Count>
struct RopeMeasure {
  T x;
  std::array<Vec3<T>, Count> gradients;
};

/// Under each root, against a division by zero.
inline constexpr double rope_guard = 1e-18;

template <class T>
RopeMeasure<T, 2> measure_rope(const std::array<Vec3<T>, 2>& p) {
  const Vec3<T> edge = p[1] - p[0];
  const T length = sqrt(dot_plus(edge, edge, T(rope_guard)));
  const Vec3<T> gradient = (T(0.5) / length) * edge;
  return {T(0.5) * length, {T(-1) * gradient, gradient}};
}

template <class T>
RopeMeasure<T, 3> measure_rope(const std::array<Vec3<T>, 3>& p) {
  const Vec3<T> first = p[1] - p[0];
  const Vec3<T> second = p[2] - p[1];
  const T per_first = T(1) / sqrt(dot_plus(first, first, T(rope_guard)));
  const T per_second = T(1) / sqrt(dot_plus(second, second, T(rope_guard)));
  const Vec3<T> before = per_first * first;
  const Vec3<T> after = per_second * second;
  const Vec3<T> turn = after - before;
  const T size = sqrt(dot_plus(turn, turn, T(rope_guard)));
  const Vec3<T> by_turn = (T(0.5) / size) * turn;
  const Vec3<T> start = per_first * (by_turn - dot(by_turn, before) * before);
  const Vec3<T> end = per_second * (by_turn - dot(by_turn, after) * after);
  return {T(0.5) * size, {start, T(-1) * (start + end), end}};
}

/// `constraint` is the table at measure.x.
template <class T, std::size_t Count>
void project_rope(std::array<Vec3<T>, Count>& p, const std::array<double, Count>& inverse_masses,
                  const RopeMeasure<T, Count>& measure, const Sloped<T>& constraint,
                  double softness) {
  T reach(0);
  for (std::size_t k = 0; k < Count; ++k)
    reach = reach + T(inverse_masses[k]) * dot(measure.gradients[k], measure.gradients[k]);
  const T step = constraint.value * constraint.slope /
                 (constraint.slope * constraint.slope * reach + T(softness));
  for (std::size_t k = 0; k < Count; ++k)
    p[k] = p[k] - (T(inverse_masses[k]) * step) * measure.gradients[k];
}

}  // namespace lissom::pbf
