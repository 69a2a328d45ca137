#pragma once

// Solids at one instant: where their particles are, and how they keep the fluid out.

#include "exec/span.hpp"
#include "geometry/distance.hpp"
#include "solvers/pbf/slots.hpp"
#include "solvers/pbf/walls.hpp"

namespace lissom::pbf {

template <class Real>
struct Body {
  geometry::Pose<Real> pose;
  /// Where the pivot was at time zero. The origin for a still body, which then rounds nothing.
  Vec3<Real> pivot;
  /// A ball round an obstacle, as it is now.
  Vec3<Real> center;
  Real reach2 = 0;
  geometry::DistanceField<Real> field;
  Index first_sample = 0;

  /// Where the point of the body that is now at `point` was at time zero.
  HOST_DEVICE Vec3<Real> at_start(const Vec3<Real>& point) const {
    return pose.to_body(point) + pivot;
  }
};

template <class Real, class Space>
struct Contact {
  /// The tank, then the obstacles.
  Span<const Body<Real>, Space> bodies;
  Span<const float, Space> samples;
  Box<Real> walls;
  bool tank_moves = false;
  Period<Real> period;

  /// The nearest place where fluid may be. The tank has the last word, so nothing leaks.
  HOST_DEVICE Vec3<Real> allow(Vec3<Real> point) const {
    for (Index b = 1; b < bodies.size(); ++b) {
      const Body<Real>& body = bodies[b];
      const Vec3<Real> offset = period.shortest(point - body.center);
      if (!(dot(offset, offset) < body.reach2)) continue;
      const geometry::Distance<Real> distance =
          body.field.at(body.at_start(body.center + offset), samples.data() + body.first_sample);
      if (distance.value < 0) {
        point = fma(-distance.value, body.pose.rotation.apply(distance.normal), point);
      }
    }
    if (!tank_moves) return walls.clamp(point);
    const Vec3<Real> local = bodies[0].at_start(point);
    return point + bodies[0].pose.rotation.apply(walls.clamp(local) - local);
  }
};

/// A wall particle has an image for each combination of periodic directions, beyond the nearer end.
template <class Real, class Space>
struct WallImages {
  Span<const WallParticle<Real>, Space> particles;
  Contact<Real, Space> contact;
  Cells cells;
  Real spacing = 0;
  /// Of the kernel.
  Real radius = 0;

  struct Image {
    Vec3<Real> position;
    Vec3<Real> velocity;
    /// Whether it is neither out of the fluid's reach nor inside the tank's own wall.
    bool counts;
  };

  HOST_DEVICE Index size() const { return particles.size() << contact.period.directions(); }

  HOST_DEVICE Image at(Index image) const {
    const WallParticle<Real> particle = particles[image % particles.size()];
    const Body<Real>& body = contact.bodies[particle.body];
    const Vec3<Real> arm = body.pose.rotation.apply(particle.position - body.pivot);
    Vec3<Real> position = contact.period.wrap(body.pose.position + arm);
    bool buried = false;
    if (particle.body > 0) {
      // A particle that vanished as it entered the tank's wall would jolt the fluid. So over the
      // one spacing that this takes, it recedes out of the kernel's reach.
      const Vec3<Real> local = contact.bodies[0].at_start(position);
      const Vec3<Real> sunk = local - contact.walls.grown(-spacing / 2).clamp(local);
      buried = !contact.walls.grown(spacing / 2).contains(local);
      position =
          fma(radius / spacing - Real(0.5), contact.bodies[0].pose.rotation.apply(sunk), position);
    }

    const Period<Real>& period = contact.period;
    Index mirrors = image / particles.size();
    const auto shift = [&](Real& x, Real low, Real length) {
      if (length == 0) return;
      if (mirrors % 2 == 1) x += x - low < length / 2 ? length : -length;
      mirrors /= 2;
    };
    shift(position.x, period.box.low.x, period.length.x);
    shift(position.y, period.box.low.y, period.length.y);
    shift(position.z, period.box.low.z, period.length.z);
    return {position, body.pose.velocity + cross(body.pose.spin, arm),
            !buried && period.box.grown(static_cast<Real>(cells.size)).contains(position)};
  }
};

template <class Real, class Space>
struct KeyWall {
  WallImages<Real, Space> images;
  Span<Key, Space> keys;
  Span<Index, Space> order;

  HOST_DEVICE void operator()(Index i) const {
    const auto image = images.at(i);
    keys[i] = image.counts ? images.cells.key(image.position) : Cells::nowhere;
    order[i] = i;
  }
};

template <class Space>
struct IsNowhere {
  Span<const Key, Space> keys;
  HOST_DEVICE bool operator()(Index i) const { return keys[i] == Cells::nowhere; }
};

template <class Real, class Space>
struct PlaceWall {
  WallImages<Real, Space> images;
  Span<const Key, Space> keys;
  Span<const Index, Space> order;
  SlotSpans<Real, Space> slots;
  Index first_slot = 0;
  Real viscosity = 0;

  HOST_DEVICE void operator()(Index i) const {
    const auto image = images.at(order[i]);
    slots.keys[first_slot + i] = keys[i];
    slots.places[first_slot + i] = {image.position, 0};
    slots.multipliers[first_slot + i] = {image.position, 0};
    slots.velocities[first_slot + i] = {image.velocity, viscosity};
  }
};

}  // namespace lissom::pbf
