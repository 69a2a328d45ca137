#pragma once

// The loops over nodes of an implicit or static step, whose unknowns are the offsets at its end.

#include "solvers/fem/motion.hpp"

namespace lissom::fem {

/// The floor's stiffness at a node, as a multiple of the node's own.
inline constexpr double floor_penalty = 100;

struct NewtonNode {
  /// 1 along free axes, and 0 along held ones.
  Vec3<double> free;
  /// The diagonal at rest [N/m, N s/m].
  double stiffness = 0;
  double damping = 0;
};

/// How a node resists a move [N/m].
struct Resistance {
  /// Of its links and its inertia.
  double own = 0;
  /// Of the floor, along its normal and across it.
  double normal = 0;
  double across = 0;
  /// The unit direction in which it slides, and friction does not grow. Zero if it sticks.
  Vec3<double> sliding;
};

template <class Space>
struct NewtonFields {
  using Field = Span<Quad<double>, Space>;

  Span<const NodeData<double>, Space> data;
  Span<const NewtonNode, Space> nodes;
  Span<Resistance, Space> resistance;
  Field offsets;
  Field velocities;
  /// At the start of the step.
  Field first_offsets;
  Field first_velocities;
  /// Where the line search starts.
  Field base;
  /// Newton's move from there.
  Field move;
  /// The unbalanced force.
  Field residual;
  /// The search direction of the conjugate gradients.
  Field direction;
  /// The links' forces, or their change in that direction.
  Field forces;

  /// `per_dt` and `friction` are zero in a static step.
  Ambient<double> ambient;
  double drag = 0;
  /// Of gravity and loads.
  double load_factor = 1;
  bool floor = false;
  /// Of a typical element and of the body [m].
  double element_size = 0;
  double body_size = 0;

  HOST_DEVICE Vec3<double> freed(Index i, const Vec3<double>& a) const {
    const Vec3<double> free = nodes[i].free;
    return {free.x * a.x, free.y * a.y, free.z * a.z};
  }
  HOST_DEVICE double inertia(Index i) const {
    return ambient.per_dt * (ambient.per_dt + drag) / data[i].per_mass;
  }
  HOST_DEVICE Vec3<double> preconditioned(Index i, const Vec3<double>& force) const {
    const Resistance r = resistance[i];
    if (!floor) return (1 / r.own) * force;
    const Vec3<double> normal = dot(ambient.normal, force) * ambient.normal;
    const Vec3<double> along = dot(r.sliding, force) * r.sliding;
    return freed(i, (1 / (r.own + r.normal)) * normal + (1 / r.own) * along +
                        (1 / (r.own + r.across)) * (force - normal - along));
  }
  /// The fall of the residual along `a`, once `forces` holds the links' change along it.
  HOST_DEVICE Vec3<double> response(Index i, const Vec3<double>& a) const {
    Vec3<double> force = inertia(i) * a - forces[i].v;
    if (floor) {
      const Resistance r = resistance[i];
      const Vec3<double> normal = dot(ambient.normal, a) * ambient.normal;
      force += r.normal * normal + r.across * (a - normal - dot(r.sliding, a) * r.sliding);
    }
    return freed(i, force);
  }

  /// Friction is bounded by the normal force at the start of the step, which keeps the system
  /// symmetric.
  HOST_DEVICE Vec3<double> floor_force(Index i, Resistance& r) const {
    const double stiffness = floor_penalty * r.own;
    const double gap = dot_plus(ambient.normal, offsets[i].v, data[i].height);
    // A node that lies on the floor but for rounding feels its stiffness.
    if (gap <= 1e-12 * body_size) r.normal = stiffness;
    const Vec3<double> push = (stiffness * larger(-gap, 0.0)) * ambient.normal;
    const double limit = -ambient.friction * stiffness *
                         dot_plus(ambient.normal, first_offsets[i].v, data[i].height);
    if (limit <= 0) return push;
    const Vec3<double> moved = offsets[i].v - first_offsets[i].v;
    const Vec3<double> slip = moved - dot(ambient.normal, moved) * ambient.normal;
    const double length = norm(slip);
    r.across = stiffness;
    if (stiffness * length > limit) {
      r.across = limit / length;
      // After the slip has turned round, friction's true slope of zero would overshoot again.
      const bool turned = dot(slip, base[i].v - first_offsets[i].v) < 0;
      if (!turned) r.sliding = slip / length;
    }
    return push - r.across * slip;
  }
};

/// Sets the offsets to base + share * move, and the velocities that lead there.
template <class Space>
struct TryMove {
  NewtonFields<Space> in;
  double share = 0;

  HOST_DEVICE void operator()(Index i) const {
    in.offsets[i].v = fma(share, in.move[i].v, in.base[i].v);
    in.velocities[i].v = in.ambient.per_dt * (in.offsets[i].v - in.first_offsets[i].v);
  }
};

/// Sums of forces squared over the nodes' own resistance [J], but for the last two.
struct Balance {
  double unbalanced = 0;
  double loads = 0;
  /// What rounding alone leaves unbalanced.
  double rounding = 0;
  /// The work of the residual along the move [J].
  double descent = 0;
  /// The farthest that a node has gone in this step [m].
  double travel = 0;
};

/// Writes the residual and the resistance.
template <class Space>
struct Unbalance {
  using Value = Balance;
  NewtonFields<Space> in;

  HOST_DEVICE Value operator()(Index i) const {
    const NewtonNode node = in.nodes[i];
    const double mass = 1 / in.data[i].per_mass;
    const Vec3<double> v = in.velocities[i].v;
    const Vec3<double> load = in.load_factor * fma(mass, in.ambient.gravity, in.data[i].load);
    Vec3<double> force = in.forces[i].v + load -
                         mass * fma(in.ambient.per_dt, v - in.first_velocities[i].v, in.drag * v);
    Resistance r;
    r.own = node.stiffness + node.damping * in.ambient.per_dt + in.inertia(i);
    if (in.floor) force += in.floor_force(i, r);
    force = in.freed(i, force);
    in.resistance[i] = r;
    in.residual[i].v = force;

    const double travel = norm(in.offsets[i].v - in.first_offsets[i].v);
    const double blur =
        1e-15 * (in.element_size + norm(in.first_offsets[i].v) + smaller(travel, in.body_size));
    return {dot(force, in.preconditioned(i, force)), dot(load, in.freed(i, load)) / r.own,
            (r.own + r.normal) * blur * blur, dot(force, in.move[i].v), travel};
  }
  HOST_DEVICE static Value combine(const Value& a, const Value& b) {
    return {a.unbalanced + b.unbalanced, a.loads + b.loads, a.rounding + b.rounding,
            a.descent + b.descent, larger(a.travel, b.travel)};
  }
};

/// Makes the present offsets the base of a move of zero.
template <class Space>
struct Rebase {
  NewtonFields<Space> in;

  HOST_DEVICE void operator()(Index i) const {
    in.base[i] = in.offsets[i];
    in.move[i] = {};
    in.direction[i] = {};
  }
};

/// Moves held coordinates to where they are at the end of the step.
template <class Space>
struct MoveHeld {
  NewtonFields<Space> in;
  Span<const HeldAxis, Space> held;
  Drives<Space> drives;

  HOST_DEVICE void operator()(Index k) const {
    const HeldAxis h = held[k];
    component(in.move[h.node].v, h.axis) =
        drives.offset(h, 1) - component(in.base[h.node].v, h.axis);
  }
};

struct Sum {
  using Value = double;
  HOST_DEVICE static Value combine(const Value& a, const Value& b) { return a + b; }
};

/// Takes the response to the move of the held nodes from the residual, and sums its size.
template <class Space>
struct FeelHeld : Sum {
  NewtonFields<Space> in;

  HOST_DEVICE Value operator()(Index i) const {
    const Vec3<double> force = in.residual[i].v - in.response(i, in.move[i].v);
    in.residual[i].v = force;
    return dot(force, in.preconditioned(i, force));
  }
};

template <class Space>
struct TurnDirection {
  NewtonFields<Space> in;
  double kept = 0;

  HOST_DEVICE void operator()(Index i) const {
    in.direction[i].v = fma(kept, in.direction[i].v, in.preconditioned(i, in.residual[i].v));
  }
};

struct Curvature {
  double whole = 0;
  /// Of the nodes' own resistance alone.
  double own = 0;
};

/// Replaces `forces` by the response to the direction.
template <class Space>
struct Respond {
  using Value = Curvature;
  NewtonFields<Space> in;

  HOST_DEVICE Value operator()(Index i) const {
    const Vec3<double> p = in.direction[i].v;
    in.forces[i].v = in.response(i, p);
    return {dot(p, in.forces[i].v), in.resistance[i].own * dot(p, p)};
  }
  HOST_DEVICE static Value combine(const Value& a, const Value& b) {
    return {a.whole + b.whole, a.own + b.own};
  }
};

/// Adds `length` times the direction to the move, and sums the size of the residual that is left.
template <class Space>
struct Descend : Sum {
  NewtonFields<Space> in;
  double length = 0;

  HOST_DEVICE Value operator()(Index i) const {
    in.move[i].v = fma(length, in.direction[i].v, in.move[i].v);
    const Vec3<double> force = fma(-length, in.forces[i].v, in.residual[i].v);
    in.residual[i].v = force;
    return dot(force, in.preconditioned(i, force));
  }
};

}  // namespace lissom::fem
