#pragma once

// The step of material points. A case that has any is never packed into lanes.

#include "solvers/mpm/rod_contact.hpp"
#include "solvers/mpm/solid_contact.hpp"
#include "solvers/mpm/strain.hpp"
#include "solvers/mpm/transfer.hpp"

namespace lissom::mpm {

using ContactOperations = autodiff::List<TouchEdge, TouchPrimitive, TouchMesh>;

template <class Pass, class T = typename Pass::T>
HOST_DEVICE void prepare(Pass& pass, const Layout& at, const Clock<T>& clock) {
  if constexpr (Lanes<T>::width == 1) {
    pass.repeat(at.bodies.count, [&](int b) {
      const BodyRow body = pass.at(at.bodies, b);
      const Given<T> yields{T(body.law == static_cast<int>(Law::elastoplastic) ? 1 : 0)};
      pass.run(PrepareMatter{}, autodiff::InTurn{body.particles}, [&](int k, auto apply) {
        apply(pass.at(at.matter, body.first + k), pass.at(at.materials, b), pass.at(at.volumes, b),
              yields, pass.at(at.spacing, 0), clock);
      });
    });
  }
}

/// The whole step of the particles, which changes the velocities of what they touch.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void step(Pass& pass, const Layout& at, const rod::Layout& rods,
                      const rigid::Layout& rigid, const Clock<T>& clock) {
  if constexpr (Lanes<T>::width == 1) {
    if (at.particles.count == 0) return;
    pass.in_order([&] { strain(pass, at, clock); },
                  [&] {
                    if constexpr (!Pass::backwards) locate(pass, at);
                  },
                  [&] { touch_rods(pass, at, rods, clock); },
                  [&] { touch_solids(pass, at, rigid, clock); },
                  [&] { transfer(pass, at, clock); });
  }
}

}  // namespace lissom::mpm
