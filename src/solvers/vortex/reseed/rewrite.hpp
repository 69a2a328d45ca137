#pragma once

// The loops that apply a rule, and those that drop the vertices which it leaves unused. Each
// counts, and then writes where a scan of the counts says, so the order of the cloud is kept.

#include "solvers/vortex/reseed/rules.hpp"

namespace lissom::vortex {

template <class Rule, class Real, class Space>
struct CountFates {
  Rule rule;
  CloudView<Real, Space> cloud;
  Span<Index, Space> segments;
  Span<Index, Space> vertices;

  HOST_DEVICE void operator()(Index j) const {
    const Fate fate = rule.fate(cloud, j);
    segments[j] = fate.segments;
    vertices[j] = fate.vertices;
  }
};

template <class Rule, class Real, class Space>
struct WriteFates {
  Rule rule;
  CloudView<Real, Space> cloud;
  Span<const Index, Space> first_segments;
  Span<const Index, Space> first_vertices;
  CloudRoom<Real, Space> room;

  HOST_DEVICE void operator()(Index j) const {
    const Fate fate = rule.fate(cloud, j);
    if (fate.is_rewritten()) {
      rule.write(cloud, j, room, {first_segments[j], first_vertices[j]});
    } else if (fate.segments == 1) {
      room.put_segment(first_segments[j], cloud.edges[j], cloud.circulations[j]);
    }
  }
};

template <class Space>
struct ClearMarks {
  Span<Index, Space> marks;

  HOST_DEVICE void operator()(Index i) const { marks[i] = 0; }
};

/// Segments that share a vertex all write the same value, so their order does not matter.
template <class Space>
struct MarkVertices {
  Span<const Edge, Space> edges;
  Span<Index, Space> marks;

  HOST_DEVICE void operator()(Index j) const {
    marks[edges[j].start] = 1;
    marks[edges[j].end] = 1;
  }
};

template <class Real, class Space>
struct MoveVertex {
  Span<const Vec3<Real>, Space> from;
  /// The scanned marks, with one more at the end.
  Span<const Index, Space> numbers;
  Span<Vec3<Real>, Space> to;

  HOST_DEVICE void operator()(Index i) const {
    if (numbers[i + 1] > numbers[i]) to[numbers[i]] = from[i];
  }
};

template <class Space>
struct RenumberEdge {
  Span<const Index, Space> numbers;
  Span<Edge, Space> edges;

  HOST_DEVICE void operator()(Index j) const {
    edges[j] = {numbers[edges[j].start], numbers[edges[j].end]};
  }
};

}  // namespace lissom::vortex
