#pragma once

// Each contact is opened once in a step and pressed in every round. One that does not act in a lane
// has no weight or mass there.

#include "solvers/rigid/touch.hpp"
#include "solvers/rod/records.hpp"

namespace lissom::rigid {

using rod::VertexRecord;

template <class T>
HOST_DEVICE inline void open(Contact<T>& contact, const Probe<T>& probe, const Roughness<T>& own,
                             const Roughness<T>& other) {
  contact.normal = probe.distance.normal;
  contact.friction = own.at_rest * other.at_rest;
  contact.kinetic_friction = own.sliding * other.sliding;
  contact.impulse = {T(0), T(0), T(0)};
}

template <class T>
HOST_DEVICE inline T least_speed(const Probe<T>& probe, const T& clear, const Clock<T>& clock) {
  return least_speed(if_less(clear, T(0), probe.distance.value - probe.radius, T(0)), probe.size,
                     clock);
}

/// What a point of an edge has of its ends' inverse masses.
template <class T>
HOST_DEVICE inline T at_share(const T& share, const T& from, const T& to) {
  T rest = T(1) - share;
  return fma(rest * rest, from, share * share * to);
}

struct OpenObstacle {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, const Probe<T>& probe,
                                const VertexRecord<T>& from, const VertexRecord<T>& to,
                                const Skin<T>& skin, const BodyRecord<T>& body,
                                const Solid<T>& solid, const Clock<T>& clock) {
    open(contact, probe, skin.roughness, body.roughness);
    T clear = clearance(probe, body, solid, clock);
    contact.share = probe.share;
    contact.target =
        fma(least_speed(probe, clear, clock), contact.normal, velocity_at(body, probe.point));
    // Next to a gripped vertex, the other end would have to move many times as far.
    T mobility = at_share(probe.share, from.mobility, to.mobility);
    T least = T(0.1) * at_share(probe.share, from.inverse_mass, to.inverse_mass);
    T mass =
        if_less(clear, T(0), if_less(least, mobility, T(1) / max_of(mobility, least), T(0)), T(0));
    contact.from_weight = mass * (T(1) - probe.share) * from.mobility;
    contact.to_weight = mass * probe.share * to.mobility;
  }
};

struct PressObstacle {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, VertexRecord<T>& from, VertexRecord<T>& to) {
    const Vec3<T>& normal = contact.normal;
    Vec3<T> needed = contact.target + contact.impulse -
                     fma(contact.share, to.velocity - from.velocity, from.velocity);
    T along = dot(needed, normal);
    Vec3<T> across = fma(-along, normal, needed);
    T push = max_of(T(0), along);
    Vec3<T> impulse =
        fma(friction_share(contact, push, dot(across, across)), across, push * normal);
    Vec3<T> change = impulse - contact.impulse;
    contact.impulse = impulse;
    from.velocity = fma(contact.from_weight, change, from.velocity);
    to.velocity = fma(contact.to_weight, change, to.velocity);
  }
};

/// yield(direction) is what a unit impulse does to the velocity between the two sides. Friction
/// takes steps by one mass, near that of the lightest direction, so that it opposes the slip.
template <class T, class Yield>
HOST_DEVICE inline void weigh(Contact<T>& contact, const T& clear, const Yield& yield) {
  const Vec3<T>& normal = contact.normal;
  Axes<T> matrix{yield({T(1), T(0), T(0)}), yield({T(0), T(1), T(0)}), yield({T(0), T(0), T(1)})};
  T scale = T(1) / (matrix.x.x + matrix.y.y + matrix.z.z);
  matrix = {scale * matrix.x, scale * matrix.y, scale * matrix.z};
  Vec3<T> coupling = matrix.apply(normal);
  T along = max_of(T(1e-6), dot(coupling, normal));
  // The two eigenvalues across the normal have the sum 1 - along, and these squares.
  T squares = dot(matrix.x, matrix.x) + dot(matrix.y, matrix.y) + dot(matrix.z, matrix.z) -
              fms(T(2), dot(coupling, coupling), along * along);
  T mass = (T(1) - along) / squares;
  contact.mass = if_less(clear, T(0), scale * mass, T(0));
  contact.normal_mass = T(1) / (along * mass);
  contact.coupling = mass * coupling;
}

/// Returns the further impulse on the probe [N s], given its velocity against the other side.
template <class T>
HOST_DEVICE inline Vec3<T> press(Contact<T>& contact, const Vec3<T>& velocity) {
  const Vec3<T>& normal = contact.normal;
  T pushed = dot(contact.impulse, normal);
  T push = max_of(T(0), fma(contact.normal_mass, contact.least - dot(velocity, normal), pushed));
  Vec3<T> needed = contact.impulse - fma(push - pushed, contact.coupling, velocity);
  Vec3<T> across = fma(-dot(needed, normal), normal, needed);
  Vec3<T> impulse = fma(friction_share(contact, push, dot(across, across)), across, push * normal);
  Vec3<T> change = impulse - contact.impulse;
  contact.impulse = impulse;
  return contact.mass * change;
}

/// Both sides take the impulse on the rod's centreline, which keeps their angular momentum.
struct OpenRodOnBody {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, const Probe<T>& probe,
                                const VertexRecord<T>& from, const VertexRecord<T>& to,
                                const Skin<T>& skin, const BodyRecord<T>& body,
                                const Solid<T>& solid, const Clock<T>& clock) {
    open(contact, probe, skin.roughness, body.roughness);
    T clear = clearance(probe, body, solid, clock);
    contact.share = probe.share;
    contact.point = probe.point;
    contact.least = least_speed(probe, clear, clock);
    T mobility = at_share(probe.share, from.mobility, to.mobility);
    weigh(contact, clear, [&](const Vec3<T>& direction) {
      return fma(mobility, direction, response(body, probe.point, direction));
    });
  }
};

struct PressRodOnBody {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, VertexRecord<T>& from, VertexRecord<T>& to,
                                BodyRecord<T>& body) {
    Vec3<T> impulse =
        press(contact, fma(contact.share, to.velocity - from.velocity, from.velocity) -
                           velocity_at(body, contact.point));
    from.velocity = fma((T(1) - contact.share) * from.mobility, impulse, from.velocity);
    to.velocity = fma(contact.share * to.mobility, impulse, to.velocity);
    apply_impulse(body, contact.point, -impulse);
  }
};

struct OpenBodies {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, const Probe<T>& probe,
                                const BodyRecord<T>& owner, const BodyRecord<T>& body,
                                const Solid<T>& solid, const Clock<T>& clock) {
    open(contact, probe, owner.roughness, body.roughness);
    T clear = clearance(probe, body, solid, clock);
    contact.point = fma(-probe.radius, contact.normal, probe.point);
    contact.least = least_speed(probe, clear, clock);
    weigh(contact, clear, [&](const Vec3<T>& direction) {
      return response(owner, contact.point, direction) + response(body, contact.point, direction);
    });
  }
};

struct PressBodies {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, BodyRecord<T>& owner, BodyRecord<T>& body) {
    Vec3<T> impulse =
        press(contact, velocity_at(owner, contact.point) - velocity_at(body, contact.point));
    apply_impulse(owner, contact.point, impulse);
    apply_impulse(body, contact.point, -impulse);
  }
};

using ImpulseOperations = autodiff::List<OpenObstacle, PressObstacle, OpenRodOnBody, PressRodOnBody,
                                         OpenBodies, PressBodies>;

}  // namespace lissom::rigid
