#pragma once

#include <cstdint>

#include "exec/span.hpp"
#include "math/quad.hpp"

namespace lissom::fem {

template <class Real>
struct NodeState {
  Vec3<Real> offset;
  Vec3<Real> velocity;
};

/// Packs the state of some nodes for other ranks, or unpacks theirs.
template <class Real, class Space>
struct CopyHalo {
  Span<const std::int32_t, Space> nodes;
  Span<Quad<Real>, Space> offsets;
  Span<Quad<Real>, Space> velocities;
  Span<NodeState<Real>, Space> packed;
  bool outwards = true;

  HOST_DEVICE void operator()(Index k) const {
    const Index node = nodes[k];
    if (outwards) {
      packed[k] = {offsets[node].v, velocities[node].v};
    } else {
      offsets[node].v = packed[k].offset;
      velocities[node].v = packed[k].velocity;
    }
  }
};

}  // namespace lissom::fem
