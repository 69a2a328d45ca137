#pragma once

// From sections to the coefficients of the step. Gradients by the materials pass through here.

#include "autodiff/pass.hpp"
#include "solvers/rod/layout.hpp"

namespace lissom::rod {

struct PrepareVertex {
  template <class T>
  HOST_DEVICE static void apply(VertexRecord<T>& vertex, const Given<T>& point_mass,
                                const SectionOf<T>& before, const EdgeSize<T>& before_size,
                                const SectionOf<T>& after, const EdgeSize<T>& after_size,
                                const Clock<T>& clock) {
    T first = before.mass * before_size.length;
    T second = after.mass * after_size.length;
    vertex.inverse_mass = T(1) / fma(T(0.5), first + second, point_mass.value);
    vertex.mobility = vertex.inverse_mass;
    T rate = fma(first, before.damping, second * after.damping) / (first + second);
    vertex.decay = autodiff::decay_over(clock.dt * rate);
  }
};

struct PrepareEdge {
  template <class T>
  HOST_DEVICE static void apply(EdgeRecord<T>& edge, const SectionOf<T>& section,
                                const EdgeSize<T>& size, const Clock<T>& clock) {
    edge.stiffness = size.stretches * section.stretch / size.length;
    edge.rest_length = size.length;
    edge.inverse_inertia = T(1) / (section.inertia * size.length);
    edge.decay = autodiff::decay_over(clock.dt * section.twist_damping);
  }
};

struct PrepareHinge {
  template <class T>
  HOST_DEVICE static void apply(HingeRecord<T>& hinge, const SectionOf<T>& before,
                                const Given<T>& before_length, const SectionOf<T>& after,
                                const Given<T>& after_length, const Clock<T>& /*clock*/) {
    hinge.stiffness = hinge_stiffness(before, before_length.value, after, after_length.value);
  }
};

struct PreparePlasticity {
  template <class T>
  HOST_DEVICE static void apply(Plasticity<T>& plasticity, const SectionOf<T>& before,
                                const Given<T>& before_length, const SectionOf<T>& after,
                                const Given<T>& after_length, const Clock<T>& clock) {
    const T& first = before_length.value;
    const T& second = after_length.value;
    plasticity.yield = T(0.5) * fma(first, before.yield, second * after.yield);
    T rate = fma(first, before.creep, second * after.creep) / (first + second);
    plasticity.share = T(1) - autodiff::decay_over(clock.dt * rate);
  }
};

using Preparations = autodiff::List<PrepareVertex, PrepareEdge, PrepareHinge, PreparePlasticity>;

template <class Pass, class T = typename Pass::T>
HOST_DEVICE void prepare(Pass& pass, const Layout& at, const Clock<T>& clock) {
  const auto for_hinges = [&](auto operation, const auto& records) {
    pass.run(operation, at.hinge_waves, [&](int h, auto apply) {
      const auto [before, after] = pass.at(at.hinge_sides, h);
      const int real = before < at.first_clamp ? before : after;
      const auto section = [&](int e) -> auto& {
        return pass.at(at.sections, e < at.first_clamp ? e : real);
      };
      const auto length = [&](int e) {
        return Given<T>{e < at.first_clamp ? pass.at(at.sizes, e).length : T(0)};
      };
      apply(pass.at(records, h), section(before), length(before), section(after), length(after),
            clock);
    });
  };
  pass.in_order(
      [&] {
        pass.run(PrepareVertex{}, at.vertex_waves, [&](int v, auto apply) {
          const auto [before, after] = pass.at(at.vertex_sides, v);
          apply(pass.at(at.vertices, v), pass.at(at.point_masses, v), pass.at(at.sections, before),
                pass.at(at.sizes, before), pass.at(at.sections, after), pass.at(at.sizes, after),
                clock);
        });
      },
      [&] {
        pass.run(PrepareEdge{}, autodiff::Apart{at.real_edges}, [&](int e, auto apply) {
          apply(pass.at(at.edges, e), pass.at(at.sections, e), pass.at(at.sizes, e), clock);
        });
      },
      [&] { for_hinges(PrepareHinge{}, at.hinges); },
      [&] {
        if (at.plasticity.count > 0) for_hinges(PreparePlasticity{}, at.plasticity);
      });
}

}  // namespace lissom::rod
