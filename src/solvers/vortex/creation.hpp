#pragma once

// The loops that add segments and tracers.

#include "solvers/vortex/cloud.hpp"
#include "solvers/vortex/random_point.hpp"

namespace lissom::vortex {

HOST_DEVICE inline RandomStream stream_for(RandomKey key, Index step, Index element) {
  key.step = step;
  key.element = element;
  return RandomStream(key);
}

/// Segment k of those that an emitter adds at the end of a step. Steps count from 1.
HOST_DEVICE inline Segment emitted_segment(const Emitter& emitter, Index step, Index k) {
  RandomStream random = stream_for(emitter.random, step, k);
  const Vec3<double> middle = random_point(emitter.region, random);
  const Vec3<double> direction = random_in_round(random, true);
  const Vec3<double> half = emitter.length / (2 * norm(direction)) * direction;
  return {middle - half, middle + half, emitter.circulation};
}

/// The same for tracers.
HOST_DEVICE inline Vec3<double> emitted_tracer(const TracerSource& source, Index step, Index k) {
  RandomStream random = stream_for(source.random, step, k);
  return random_point(source.region, random);
}

template <class Real, class Space>
struct EmitSegment {
  Emitter emitter;
  Index step = 0;
  CloudRoom<Real, Space> room;

  HOST_DEVICE void operator()(Index k) const {
    const Segment segment = emitted_segment(emitter, step, k);
    const Edge edge{room.put_vertex(2 * k, vec_cast<Real>(segment.start)),
                    room.put_vertex(2 * k + 1, vec_cast<Real>(segment.end))};
    room.put_segment(k, edge, static_cast<Real>(segment.circulation));
  }
};

template <class Real, class Space>
struct EmitTracer {
  TracerSource source;
  Index step = 0;
  Span<Vec3<Real>, Space> tracers;

  HOST_DEVICE void operator()(Index k) const {
    tracers[k] = vec_cast<Real>(emitted_tracer(source, step, k));
  }
};

inline constexpr Index belt_sides = 4;

/// The curl of a uniform force on a cube is a belt of vorticity round it, here drawn together into
/// one square loop. Element k is side k % 4 of the loop round parcel k / 4.
template <class Real, class Space>
struct MakeBelt {
  Span<const Vec3<Real>, Space> parcels;
  /// From a parcel's centre to the loop's first two corners, anticlockwise about the force.
  Vec3<Real> first_corner;
  Vec3<Real> second_corner;
  Real circulation = 0;
  CloudRoom<Real, Space> room;

  HOST_DEVICE void operator()(Index k) const {
    const Index side = k % belt_sides;
    const Vec3<Real> corner = side % 2 == 0 ? first_corner : second_corner;
    const Index start = room.put_vertex(k, parcels[k / belt_sides] + (side < 2 ? 1 : -1) * corner);
    room.put_segment(k, {start, start - side + (side + 1) % belt_sides}, circulation);
  }
};

/// Copies segments whose edges number their own vertices from zero.
template <class Real, class Space>
struct AppendSegment {
  CloudView<Real, Space> from;
  CloudRoom<Real, Space> room;

  HOST_DEVICE void operator()(Index j) const {
    const Edge edge = from.edges[j];
    room.put_segment(j, {room.first_vertex + edge.start, room.first_vertex + edge.end},
                     from.circulations[j]);
  }
};

}  // namespace lissom::vortex
