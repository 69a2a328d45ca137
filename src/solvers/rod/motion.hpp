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
    Vec3<T> tangent = inverse_length * along;
    edge.pull = (edge.stiffness * (length - edge.rest_length)) * tangent;
    edge.torque = T(0);
    edge.inverse_length = inverse_length;
    edge.frame = stepped_frame(edge.frame.director, edge.frame.tangent, tangent, edge.turn);
  }
};

struct BendHinge {
  template <class T>
  HOST_DEVICE static void apply(HingeRecord<T>& hinge, EdgeRecord<T>& before,
                                EdgeRecord<T>& after) {
    HingeShape<T> shape = hinge_shape(before.frame, after.frame, hinge.twist);
    HingeSlopes<T> slopes =
        hinge_slopes(before.frame, after.frame, shape, hinge.stiffness, hinge.rest);
    hinge.twist = shape.bend.twist;
    autodiff::add_to(before.pull, before.inverse_length, slopes.before.by_tangent);
    autodiff::add_to(before.torque, T(1), slopes.before.by_turn);
    autodiff::add_to(after.pull, after.inverse_length, slopes.after.by_tangent);
    autodiff::add_to(after.torque, T(1), slopes.after.by_turn);
  }
};

struct Creep {
  template <class T>
  HOST_DEVICE static void apply(HingeRecord<T>& hinge, const Plasticity<T>& plasticity,
                                const EdgeRecord<T>& before, const EdgeRecord<T>& after) {
    BendOf<T> bend = hinge_shape(before.frame, after.frame, hinge.twist).bend;
    hinge.rest = crept(bend, hinge.rest, plasticity.yield, plasticity.share);
  }
};

/// A vertex, and the spin of the edge that it begins. Damping acts on gravity too, or it would
/// shift the equilibrium.
struct Accelerate {
  template <class T>
  HOST_DEVICE static void apply(VertexRecord<T>& vertex, const EdgeRecord<T>& before,
                                EdgeRecord<T>& after, const Clock<T>& clock) {
    Vec3<T> acceleration = fma(vertex.inverse_mass, after.pull - before.pull, clock.gravity);
    vertex.velocity = vertex.decay * fma(clock.dt, acceleration, vertex.velocity);
    after.spin = after.decay * (after.spin - clock.dt * (after.inverse_inertia * after.torque));
    after.turn = clock.dt * after.spin;
  }
};

struct Move {
  template <class T>
  HOST_DEVICE static void apply(VertexRecord<T>& vertex, const Clock<T>& clock) {
    vertex.position = fma(clock.dt, vertex.velocity, vertex.position);
  }
};

using MotionOperations = autodiff::List<UpdateEdge, BendHinge, Creep, Accelerate, Move>;

/// Afterwards the frames are those of the present positions, and the velocities are those that the
/// step would have without constraints.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void accelerate(Pass& pass, const Layout& at, const Array<ControlOf>& controls,
                            const Clock<T>& clock, const Given<T>& inverse_time_left) {
  using autodiff::Reading;
  const auto edge = [&](int e) -> auto& { return pass.at(at.edges, e); };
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
      [&] {
        pass.run(BendHinge{}, at.hinge_waves, [&](int h, auto apply) {
          const auto [before, after] = pass.at(at.hinge_sides, h);
          apply(pass.at(at.hinges, h), edge(before), edge(after));
        });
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
