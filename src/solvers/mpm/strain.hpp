#pragma once

// Runs each body's law. A CPU takes a pack of particles at once unless it is taping.

#include "autodiff/pass.hpp"
#include "solvers/mpm/laws.hpp"
#include "solvers/mpm/layout.hpp"

#ifndef __CUDACC__
#include "math/pack_select.hpp"
#endif

namespace lissom::mpm {

#ifndef __CUDACC__
/// Between the lanes of a packed record and as many records in a row.
template <bool IntoLanes, template <class> class Record, class Real>
void transpose(Record<Real>* records, Record<Pack<Real>>& packed) {
  constexpr int width = Pack<Real>::width;
  auto* const numbers = reinterpret_cast<Real*>(records);
  auto* const packs = reinterpret_cast<Pack<Real>*>(&packed);
#pragma GCC unroll 32
  for (int k = 0; k < Array<Record>::stride; ++k) {
    auto lanes = Register<Real>::of(packs[k]);
#pragma GCC unroll 16
    for (int lane = 0; lane < width; ++lane) {
      Real& number = numbers[lane * Array<Record>::stride + k];
      if constexpr (IntoLanes) {
        lanes[lane] = number;
      } else {
        number = lanes[lane];
      }
    }
    packs[k] = Register<Real>::pack(lanes);
  }
}

/// Returns how many of the body's particles it has done.
template <class Operation, class Pass, class Real>
int strain_packs(const Pass& pass, const Layout& at, const BodyRow& body,
                 const Clock<Real>& clock) {
  using T = Pack<Real>;
  pass.team().each(body.particles / T::width, [&](int k) {
    ParticleOf<Real>* const particles = &pass.at(at.particles, body.first + k * T::width);
    Matter<Real>* const matters = &pass.at(at.matter, body.first + k * T::width);
    ParticleOf<T> particle;
    Matter<T> matter;
    transpose<true>(particles, particle);
    transpose<true>(matters, matter);
    Operation::apply(particle, matter,
                     Clock<T>{T(clock.dt), T(clock.inverse_dt), vec_cast<T>(clock.gravity)});
    // That is all that a law changes of the matter.
    for (int lane = 0; lane < T::width; ++lane) matters[lane].loose_hold = particles[lane].hold;
    transpose<false>(particles, particle);
  });
  return body.particles / T::width * T::width;
}
#endif

template <class Operation, class Pass, class T = typename Pass::T>
HOST_DEVICE void strain_body(Pass& pass, const Layout& at, const BodyRow& body,
                             const Clock<T>& clock) {
  int done = 0;
#ifndef __CUDACC__
  if constexpr (std::floating_point<T> && !Pass::backwards) {
    if (!pass.is_taping()) done = strain_packs<Operation>(pass, at, body, clock);
  }
#endif
  const int first = body.first + done;
  pass.run(Operation{}, autodiff::Apart{body.particles - done}, [&](int k, auto apply) {
    apply(pass.at(at.particles, first + k), pass.at(at.matter, first + k), clock);
  });
}

template <class Pass, class T = typename Pass::T>
HOST_DEVICE void strain(Pass& pass, const Layout& at, const Clock<T>& clock) {
  pass.repeat(at.bodies.count, [&](int b) {
    const BodyRow body = pass.at(at.bodies, b);
    if (body.law == static_cast<int>(Law::fluid)) {
      strain_body<StrainFluid>(pass, at, body, clock);
    } else {
      strain_body<StrainSolid>(pass, at, body, clock);
    }
  });
}

}  // namespace lissom::mpm
