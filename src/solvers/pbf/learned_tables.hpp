#pragma once

// A learned model in the memory of a space, as the laws of learned_laws.hpp and graph_laws.hpp read
// it. Those take slopes by a piece's own variable t, not by q. Multipliers then come out
// table_pieces^2 times as large, and pushes table_pieces times.
//
// A law is called with a walk: one particle on a card, or a pack of them on the CPU.
//
//   T                               a scalar or a pack
//   own(quads), store(quads, quad)  the particle's entry in an array by slot
//   for_neighbours(body)            calls body(other), where other(quads) is the neighbour's entry
//   polynomial(pieces, shifted)     the entries that piece_of(shifted) names

#include <cstdint>
#include <cstring>

#include "exec/span.hpp"
#include "solvers/pbf/learned.hpp"

namespace lissom::pbf {

/// The order of a model's tables.
inline constexpr int repulsion_column = 0;
inline constexpr int viscosity_column = 1;
inline constexpr int kernel_column = 2;
inline constexpr int filter_column = kernel_column + graph_features;

/// Zeros follow a table's pieces, as far as a byte can count, so not even a NaN reads outside. Two
/// more keep the columns apart in the sets of a cache.
inline constexpr int column_pieces = 258;

/// Adding this rounds to a whole number, and leaves that in the lowest bits.
template <class Real>
inline constexpr Real piece_shifter = sizeof(Real) == 4 ? Real(0x1.8p23) : Real(0x1.8p52);

template <class Real>
HOST_DEVICE inline std::uint8_t piece_of(Real shifted) {
  std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> bits = 0;
  std::memcpy(&bits, &shifted, sizeof bits);
  return static_cast<std::uint8_t>(bits);
}

/// Where a pair lies in the tables.
template <class T>
struct Edge {
  /// To this particle from the other [m].
  Vec3<T> offset;
  /// [m^2] and [m]
  T distance2;
  T distance;
  T shifted;
  T t;
};

template <class Real, class Space>
struct Tables {
  /// [column, column_pieces]
  Span<const Quad<Real>, Space> pieces;
  /// table_pieces / h [1/m]
  Real per_length = 0;
  /// Kernel::least2
  Real least2 = 0;

  template <class T>
  HOST_DEVICE Edge<T> edge(const Vec3<T>& mine, const Vec3<T>& other) const {
    const Vec3<T>& offset = mine - other;
    const T& r2 = dot_plus(offset, offset, T(least2));
    const T& r = sqrt(r2);
    const T& x = smaller(r * T(per_length), T(Real(table_pieces + 0.5)));
    const T& shifted = x - T(Real(0.5)) + T(piece_shifter<Real>);
    return {offset, r2, r, shifted, x - (shifted - T(piece_shifter<Real>))};
  }

  template <class Walk, class T>
  HOST_DEVICE Sloped<T> at(const Walk& walk, const Edge<T>& edge, int column) const {
    const Span<const Quad<Real>, Space> own(pieces.data() + column * column_pieces, column_pieces);
    return evaluate(walk.polynomial(own, edge.shifted), edge.t);
  }

  /// At q = 0.
  HOST_DEVICE Real peak(int column) const { return pieces[column * column_pieces].v.x; }
};

/// One hidden unit of a NodeNetwork. Outputs that the network lacks have zero weights.
template <class Real>
struct HiddenUnit {
  Real in[graph_features];
  Real bias;
  Real out[2 * graph_channels];
};

}  // namespace lissom::pbf
