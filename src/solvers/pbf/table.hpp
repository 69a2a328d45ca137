#pragma once

// A learned function of one number on [0, 1], as a uniform cubic B-spline. It has two continuous
// derivatives, is linear in its control points, and is not negative if none of them is. With
// samples of f as control points it gives f + f'' / (6 * 128^2), and so a straight line exactly.

#include <vector>

#include "math/quad.hpp"

namespace lissom::pbf {

inline constexpr int table_pieces = 128;
inline constexpr int table_points = table_pieces + 3;

/// `table_points` control points, or none for a term that a model lacks.
using Table = std::vector<double>;

/// Where control point k lies. The first and the last are just outside [0, 1].
constexpr double table_position(int k) { return (k - 1.0) / table_pieces; }

template <class Function>
Table tabulate(const Function& function) {
  Table table(table_points);
  for (int k = 0; k < table_points; ++k) table[k] = function(table_position(k));
  return table;
}

/// A radial table ends in three zeros, so that it vanishes smoothly at q = 1 and beyond.
inline constexpr int radial_points = table_points - 3;

template <class Function>
Table tabulate_radial(const Function& function) {
  Table table = tabulate(function);
  for (int k = radial_points; k < table_points; ++k) table[k] = 0;
  return table;
}

template <class T>
struct Sloped {
  T value;
  T slope;
};

/// The polynomial v.x + v.y t + v.z t^2 + w t^3 of a piece, where x = (piece + t) / table_pieces.
inline Quad<double> polynomial_of(const Table& table, int piece) {
  const double* const c = table.data() + piece;
  return {{(c[0] + 4 * c[1] + c[2]) / 6, (c[2] - c[0]) / 2, (c[0] - 2 * c[1] + c[2]) / 2},
          (c[3] - c[0]) / 6 + (c[1] - c[2]) / 2};
}

/// The slope is by t: times table_pieces, it is by x.
template <class T>
HOST_DEVICE inline Sloped<T> evaluate(const Quad<T>& polynomial, const T& t) {
  const T& high = fma(polynomial.w, t, polynomial.v.z);
  const T& middle = fma(high, t, polynomial.v.y);
  return {fma(middle, t, polynomial.v.x), fma(fma(polynomial.w, t, high), t, middle)};
}

/// With the slope by x. Outside [0, 1] it goes on as a straight line.
inline Sloped<double> look_up(const Table& table, double x) {
  const double within = x > 0 ? smaller(x, 1.0) : 0;
  const int piece = static_cast<int>(smaller(within * table_pieces, table_pieces - 1.0));
  const auto [value, slope] = evaluate(polynomial_of(table, piece), within * table_pieces - piece);
  return {value + slope * table_pieces * (x - within), slope * table_pieces};
}

}  // namespace lissom::pbf
