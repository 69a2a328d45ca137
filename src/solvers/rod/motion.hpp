#pragma once

// The symplectic Euler step of rods: accelerate(), then whatever corrects velocities, then move().

#include "solvers/rod/handles.hpp"

namespace lissom::rod {

struct UpdateEdge {
  template <class T>
  HOST_DEVICE static void apply(EdgeRecord<T>& edge, const VertexRecord<T>& from,
                                const VertexRecord<T>& to) {
    Vec3<T> along = to.position - from.position;
    T length = sqrt(dot(along, along));
    T inverse_length = T(1) / length;
    edge.frame = stepped_frame(edge.frame.director, edge.frame.tangent, edge.turn, along, length);
    edge.pull = (edge.stiffness * (length - edge.rest_length)) * edge.frame.tangent;
    edge.torque = T(0);
    edge.inverse_length = inverse_length;
  }
};

/// Apart from BendHinge, so that a processor can overlap its long chain of operations with the next
/// hinge's.
struct TwistHinge {
  template <class T>
  HOST_DEVICE static void apply(HingeRecord<T>& hinge, const EdgeRecord<T>& before,
                                const EdgeRecord<T>& after) {
    hinge.twist = twist_between(before.frame, after.frame, hinge.twist);
  }
};

template <class T>
HOST_DEVICE inline void add_slopes(const HingeSlopes<T>& slopes, EdgeRecord<T>& before,
                                   EdgeRecord<T>& after) {
  autodiff::add_to(before.pull, before.inverse_length, slopes.before.by_tangent);
  autodiff::add_to(before.torque, T(1), slopes.before.by_turn);
  autodiff::add_to(after.pull, after.inverse_length, slopes.after.by_tangent);
  autodiff::add_to(after.torque, T(1), slopes.after.by_turn);
}

struct BendHinge {
  template <class T>
  HOST_DEVICE static void apply(const HingeRecord<T>& hinge, EdgeRecord<T>& before,
                                EdgeRecord<T>& after) {
    HingeShape<T> shape = shape_with_twist(before.frame, after.frame, hinge.twist);
    add_slopes(hinge_slopes(before.frame, after.frame, shape, hinge.stiffness, hinge.rest), before,
               after);
  }
};

struct BendPlainHinge {
  template <class T>
  HOST_DEVICE static void apply(const HingeRecord<T>& hinge, EdgeRecord<T>& before,
                                EdgeRecord<T>& after) {
    add_slopes(plain_hinge_slopes(before.frame.tangent, after.frame.tangent, hinge.stiffness,
                                  hinge.twist - hinge.rest.twist),
               before, after);
  }
};

struct Creep {
  template <class T>
  HOST_DEVICE static void apply(HingeRecord<T>& hinge, const Plasticity<T>& plasticity,
                                const EdgeRecord<T>& before, const EdgeRecord<T>& after) {
    BendOf<T> bend = shape_with_twist(before.frame, after.frame, hinge.twist).bend;
    hinge.rest = crept(bend, hinge.rest, plasticity.yield, plasticity.share);
  }
};

/// A vertex, and the spin of the edge that it begins. Damping acts on the old velocity alone, or
/// it would weigh forces against impulses and shift the equilibrium.
struct Accelerate {
  template <class T>
  HOST_DEVICE static void apply(VertexRecord<T>& vertex, const EdgeRecord<T>& before,
                                EdgeRecord<T>& after, const Clock<T>& clock) {
    Vec3<T> acceleration = fma(vertex.inverse_mass, after.pull - before.pull, clock.gravity);
    vertex.velocity = fma(vertex.decay, vertex.velocity, clock.dt * acceleration);
    after.spin = fms(after.decay, after.spin, clock.dt * (after.inverse_inertia * after.torque));
    after.turn = clock.dt * after.spin;
  }
};

struct Move {
  template <class T>
  HOST_DEVICE static void apply(VertexRecord<T>& vertex, const Clock<T>& clock) {
    vertex.position = fma(clock.dt, vertex.velocity, vertex.position);
  }
};

using MotionOperations =
    autodiff::List<UpdateEdge, TwistHinge, BendHinge, BendPlainHinge, Creep, Accelerate, Move>;

/// Afterwards the frames are those of the present positions, and the velocities are those that the
/// step would have without constraints.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void accelerate(Pass& pass, const Layout& at, const Array<ControlOf>& controls,
                            const Clock<T>& clock, const Given<T>& inverse_time_left) {
  using autodiff::Reading;
  const auto edge = [&](int e) -> auto& { return pass.at(at.edges, e); };
  const auto at_hinge = [&](int h, auto apply) {
    const auto [before, after] = pass.at(at.hinge_sides, h);
    apply(pass.at(at.hinges, h), edge(before), edge(after));
  };
  pass.in_order(
      [&] {
        pass.run(UpdateEdge{}, Reading<Waves>{at.real_edges, at.edge_waves},
                 [&](int e, auto apply) {
                   const auto [from, to] = pass.at(at.ends, e);
                   apply(edge(e), pass.at(at.vertices, from), pass.at(at.vertices, to));
                 });
      },
      [&] {
        pass.run(OpenClamp{}, autodiff::Apart{at.edges.count - at.first_clamp},
                 [&](int c, auto apply) { apply(edge(at.first_clamp + c)); });
      },
      [&] { pass.run(TwistHinge{}, Reading<Waves>{at.hinges.count, at.hinge_waves}, at_hinge); },
      [&] {
        if (at.is_plain) {
          pass.run(BendPlainHinge{}, at.hinge_waves, at_hinge);
        } else {
          pass.run(BendHinge{}, at.hinge_waves, at_hinge);
        }
      },
      [&] {
        pass.run(
            Creep{}, Reading<Waves>{at.plasticity.count, at.hinge_waves}, [&](int h, auto apply) {
              const auto [before, after] = pass.at(at.hinge_sides, h);
              apply(pass.at(at.hinges, h), pass.at(at.plasticity, h), edge(before), edge(after));
            });
      },
      [&] { apply_torques(pass, at, controls); },
      [&] {
        pass.run(Accelerate{}, Reading<Waves>{at.vertices.count, at.vertex_waves},
                 [&](int v, auto apply) {
                   const auto [before, after] = pass.at(at.vertex_sides, v);
                   apply(pass.at(at.vertices, v), edge(before), edge(after), clock);
                 });
      },
      [&] { drive_handles(pass, at, controls, clock, inverse_time_left); });
}

template <class Pass, class T = typename Pass::T>
HOST_DEVICE void move(Pass& pass, const Layout& at, const Array<ControlOf>& controls,
                      const Clock<T>& clock) {
  pass.in_order(
      [&] {
        pass.run(Move{}, autodiff::Apart{at.vertices.count},
                 [&](int v, auto apply) { apply(pass.at(at.vertices, v), clock); });
      },
      [&] { turn_clamps(pass, at, controls, clock); });
}

}  // namespace lissom::rod
