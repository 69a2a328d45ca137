#pragma once

// What all contacts with a body or the floor have in common.

#include "solvers/rigid/field.hpp"

namespace lissom::rigid {

/// Of a rod at a vertex or along an edge [m].
template <class T>
struct Skin {
  T radius;
  /// Zero at a vertex.
  T length;
  Roughness<T> roughness;
};

/// A ball on a rod or a body, measured against the field of another body.
template <class T>
struct Probe {
  Vec3<T> point;
  /// [m]
  T radius;
  /// The rod's radius, or the body's thickness [m].
  T size;
  /// Within this gap it may touch during the step, if the other body is still [m].
  T margin;
  /// Where it lies on an edge, and how far it may slide from there.
  T share;
  T play;
  Distance<T> distance;
};

/// Impulses are kept as velocities, by dividing them by `mass`, so that no square underflows.
template <class T>
struct Contact {
  /// Towards the probe.
  Vec3<T> normal;
  T friction;
  T kinetic_friction;
  /// All that the step has applied [m/s].
  Vec3<T> impulse;
  T share;
  /// Against a body that does not yield: the velocity at which the probe just sticks, and the parts
  /// of a change that the ends of its edge take.
  Vec3<T> target;
  T from_weight;
  T to_weight;
  /// Against a free body: the place, the least speed along the normal, and the masses felt across
  /// the normal [kg] and, as a multiple of that, along it.
  Vec3<T> point;
  T least;
  T mass;
  T normal_mass;
  /// What a unit of impulse along the normal does to the velocity.
  Vec3<T> coupling;
};

/// Of a vertex with the floor. The fields are those of a Contact.
template <class T>
struct FloorContact {
  T least;
  T friction;
  T kinetic_friction;
  T weight;
  Vec3<T> impulse;
};

/// A bound on the length of a vector, without a root.
template <class T>
HOST_DEVICE inline T at_most(const Vec3<T>& a) {
  return magnitude(a.x) + magnitude(a.y) + magnitude(a.z);
}

/// How far a part of a rod may come in a step [m], with room for what the rounds add.
template <class T>
HOST_DEVICE inline T rod_margin(const T& radius, const T& speed, const Clock<T>& clock) {
  return fma(T(1.5) * clock.dt, speed, T(0.5) * radius);
}

/// How far the surface of a body may come in a step [m].
template <class T>
HOST_DEVICE inline T sweep_of(const BodyRecord<T>& body, const Solid<T>& solid,
                              const Clock<T>& clock) {
  return T(1.5) * clock.dt * fma(solid.reach, at_most(body.spin), at_most(body.velocity));
}

template <class T>
HOST_DEVICE inline T body_margin(const BodyRecord<T>& body, const Solid<T>& solid,
                                 const Clock<T>& clock) {
  return fma(T(0.05), solid.thickness, sweep_of(body, solid, clock));
}

/// Negative where a probe's contact acts. The limit keeps a diverged lane from touching everything.
template <class T>
HOST_DEVICE inline T clearance(const Probe<T>& probe, const BodyRecord<T>& body,
                               const Solid<T>& solid, const Clock<T>& clock) {
  return probe.distance.value - probe.radius -
         min_of(probe.margin + sweep_of(body, solid, clock), solid.reach + probe.size);
}

/// The least speed along the normal [m/s]. A gap may just close. An overlap beyond a trace, which
/// absorbs rounding, opens by a fifth in a step and slowly enough not to throw anything.
template <class T>
HOST_DEVICE inline T least_speed(const T& gap, const T& size, const Clock<T>& clock) {
  T opening = T(-0.2) * clock.inverse_dt * fma(T(0.002), size, gap);
  return if_less(gap, T(0), clamped(opening, T(0), T(10) * size), -(gap * clock.inverse_dt));
}

/// What friction gives of the impulse that would make a contact stick, whose square is given. The
/// sliding coefficient holds once the slip is more than that at rest could stop in another step.
template <class T, class Coefficients>
HOST_DEVICE inline T friction_share(const Coefficients& contact, const T& push, const T& square) {
  T needed = sqrt(above_zero(square));
  T most = contact.friction * push;
  most = if_less(most + most, needed, contact.kinetic_friction * push, most);
  return if_less(most, needed, most / needed, T(1));
}

}  // namespace lissom::rigid
