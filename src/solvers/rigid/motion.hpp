#pragma once

// The step of bodies: accelerate(), then whatever corrects velocities, then move().

#include "autodiff/pass.hpp"
#include "solvers/rigid/layout.hpp"
#include "solvers/rod/elastic.hpp"

namespace lissom::rigid {

/// A rotation about `turn` by its length [rad], to the sixth order. It is orthogonal at any angle.
template <class T>
class Turning {
 public:
  HOST_DEVICE explicit Turning(const Vec3<T>& turn) {
    T square = dot(turn, turn);
    gibbs_ = fma(square, fma(square, T(1.0 / 240), T(1.0 / 24)), T(0.5)) * turn;
    scale_ = T(2) / dot_plus(gibbs_, gibbs_, T(1));
  }

  HOST_DEVICE Vec3<T> change_of(const Vec3<T>& a) const {
    Vec3<T> across = cross(gibbs_, a);
    return scale_ * (across + cross(gibbs_, across));
  }

 private:
  Vec3<T> gibbs_;
  T scale_;
};

struct AccelerateBody {
  template <class T>
  HOST_DEVICE static void apply(BodyRecord<T>& body, const MaterialOf<T>& material,
                                const Inertia<T>& inertia, const Clock<T>& clock) {
    body.velocity = fma(autodiff::decay_over(clock.dt * material.damping), body.velocity,
                        clock.dt * clock.gravity);
    body.spin = autodiff::decay_over(clock.dt * material.spin_damping) * body.spin;
    body.inverse_mass = T(1) / material.mass;
    const Axes<T>& axes = body.axes;
    Vec3<T> x{axes.x.x, axes.y.x, axes.z.x};
    Vec3<T> y{axes.x.y, axes.y.y, axes.z.y};
    Vec3<T> z{axes.x.z, axes.y.z, axes.z.z};
    const auto entry = [&](const Vec3<T>& row, const Vec3<T>& column) {
      return body.inverse_mass * dot(row, inertia.inverse * column);
    };
    body.inverse_inertia = {entry(x, x), entry(y, y), entry(z, z),
                            entry(x, y), entry(x, z), entry(y, z)};
  }
};

struct DriveBody {
  template <class T>
  HOST_DEVICE static void apply(BodyRecord<T>& body, const rod::ControlOf<T>& control,
                                const Given<T>& inverse_time_left) {
    body.velocity = inverse_time_left.value * (control.position - body.position);
    body.spin = control.spin;
  }
};

template <class T>
HOST_DEVICE inline Vec3<T> spin_of(const BodyRecord<T>& body, const Inertia<T>& inertia) {
  return body.axes.apply(inertia.inverse * body.axes.undo(body.momentum));
}

/// A body turns at the spin that it has in the middle of the step, and keeps its angular momentum.
/// The spin that goes with that is taken away here and given back by MoveBody, so the rounding of
/// the two tensors does not add up. A driven body has an inertia of zeros, and keeps its spin.
struct AimBody {
  template <class T>
  HOST_DEVICE static void apply(BodyRecord<T>& body, const Inertia<T>& inertia,
                                const Clock<T>& clock) {
    Vec3<T> own_spin = body.axes.undo(body.spin);
    Vec3<T> own_momentum = inertia.tensor * own_spin;
    Vec3<T> halfway = Turning<T>(T(-0.5) * clock.dt * own_spin).change_of(own_momentum);
    body.turn = clock.dt * (body.spin + body.axes.apply(inertia.inverse * halfway));
    body.momentum = body.axes.apply(own_momentum);
    body.spin = body.spin - spin_of(body, inertia);
  }
};

struct MoveBody {
  template <class T>
  HOST_DEVICE static void apply(BodyRecord<T>& body, const Inertia<T>& inertia,
                                const Clock<T>& clock) {
    Turning<T> turning(body.turn);
    Vec3<T> x = rod::renormalised(body.axes.x + turning.change_of(body.axes.x));
    Vec3<T> y = body.axes.y + turning.change_of(body.axes.y);
    y = rod::renormalised(fma(-dot(x, y), x, y));
    body.axes = {x, y, cross(x, y)};
    body.position = fma(clock.dt, body.velocity, body.position);
    body.spin += spin_of(body, inertia);
  }
};

using MotionOperations = autodiff::List<AccelerateBody, DriveBody, AimBody, MoveBody>;

/// The controls of driven bodies are the last ones.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void accelerate(Pass& pass, const Layout& at, const Array<rod::ControlOf>& controls,
                            const Clock<T>& clock, const Given<T>& inverse_time_left) {
  pass.in_order(
      [&] {
        pass.run(DriveBody{}, autodiff::Apart{at.driven}, [&](int k, auto apply) {
          apply(pass.at(at.bodies, pass.at(at.moving, k)),
                pass.at(controls, controls.count - at.driven + k), inverse_time_left);
        });
      },
      [&] {
        pass.run(AccelerateBody{}, autodiff::Apart{at.moving.count - at.driven},
                 [&](int k, auto apply) {
                   const int b = pass.at(at.moving, at.driven + k);
                   apply(pass.at(at.bodies, b), pass.at(at.materials, b), pass.at(at.inertias, b),
                         clock);
                 });
      });
}

template <class Pass, class T = typename Pass::T>
HOST_DEVICE void move(Pass& pass, const Layout& at, const Clock<T>& clock) {
  const auto for_all = [&](auto operation) {
    pass.run(operation, autodiff::Apart{at.moving.count}, [&](int k, auto apply) {
      const int b = pass.at(at.moving, k);
      apply(pass.at(at.bodies, b), pass.at(at.inertias, b), clock);
    });
  };
  pass.in_order([&] { for_all(AimBody{}); }, [&] { for_all(MoveBody{}); });
}

}  // namespace lissom::rigid
