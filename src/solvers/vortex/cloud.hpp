#pragma once

#include "exec/buffer.hpp"
#include "solvers/vortex/mesh.hpp"

namespace lissom::vortex {

/// A segment with its ends looked up.
template <class Real>
struct Piece {
  Vec3<Real> start;
  Vec3<Real> end;
  Real circulation = 0;

  HOST_DEVICE Vec3<Real> along() const { return end - start; }
  HOST_DEVICE Vec3<Real> middle() const { return Real(0.5) * (start + end); }
  /// [m^3/s]
  HOST_DEVICE Vec3<Real> strength() const { return circulation * along(); }
};

template <class Real, class Space>
struct CloudView {
  Span<const Vec3<Real>, Space> vertices;
  Span<const Edge, Space> edges;
  Span<const Real, Space> circulations;

  HOST_DEVICE Piece<Real> operator[](Index j) const {
    const Edge edge = edges[j];
    return {vertices[edge.start], vertices[edge.end], circulations[j]};
  }
};

/// Room for segments that are being written. Edges hold numbers in the whole cloud, in which
/// vertices[0] has the number `first_vertex`.
template <class Real, class Space>
struct CloudRoom {
  Span<Vec3<Real>, Space> vertices;
  Span<Edge, Space> edges;
  Span<Real, Space> circulations;
  Index first_vertex = 0;

  /// Gives the vertex's number in the whole cloud.
  HOST_DEVICE Index put_vertex(Index i, const Vec3<Real>& position) const {
    vertices[i] = position;
    return first_vertex + i;
  }
  HOST_DEVICE void put_segment(Index j, const Edge& edge, Real circulation) const {
    edges[j] = edge;
    circulations[j] = circulation;
  }
};

/// The free segments.
template <class Real, class Space>
struct Cloud {
  Buffer<Vec3<Real>, Space> vertices;
  Buffer<Edge, Space> edges;
  Buffer<Real, Space> circulations;

  Index size() const { return edges.size(); }
  CloudView<Real, Space> view() const {
    return {vertices.span(), edges.span(), circulations.span()};
  }

  /// Makes room at the end. Earlier views are no longer valid.
  CloudRoom<Real, Space> extend(Index more_vertices, Index more_segments) {
    const Index first_vertex = vertices.size();
    const Index first = size();
    vertices.resize(first_vertex + more_vertices);
    edges.resize(first + more_segments);
    circulations.resize(first + more_segments);
    return {vertices.span().subspan(first_vertex, more_vertices),
            edges.span().subspan(first, more_segments),
            circulations.span().subspan(first, more_segments), first_vertex};
  }
};

}  // namespace lissom::vortex
