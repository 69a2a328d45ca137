// The forces of one case on the CPU, with an element in each lane.

#include <algorithm>
#include <array>

#include "exec/loops.hpp"
#include "math/pack_quads.hpp"
#include "solvers/fem/forces.hpp"

namespace lissom::fem {
namespace {

/// Elements for a thread at a time.
constexpr Index task_size = 512;

/// Hands the forces of the elements `first` to `last`, all of one material, to their slots, or
/// where there are none to their nodes.
template <int D, class Real, bool Tangent>
[[gnu::flatten]] void run_of_elements(const LinkForces<Real, Host, Tangent>& in, Index first,
                                      Index last, Quad<Real>* sums) {
  using P = Pack<Real>;
  static_assert(shape_tile % P::width == 0);
  const Substance<Real>& material = in.materials[in.links.material_of[first]];
  const Rule rule = material.rule;
  Moduli<P> moduli{P(material.moduli.mu), P(material.moduli.lambda), P(material.moduli.damping)};
  const P lag(in.lag);
  Vec3<Real>* const slots = in.slot_forces.data();
  alignas(32) std::array<std::array<Quad<Real>, P::width>, D + 1> out;

  for (Index start = first - first % P::width; start < last; start += P::width) {
    // Spare lanes repeat the last element.
    std::array<const Corners*, P::width> corners;
    for (int k = 0; k < P::width; ++k)
      corners[k] = &in.links.corners[std::min(start + k, last - 1)];
    const auto at = [&](const Span<const Quad<Real>, Host>& field) {
      return [&corners, quads = field.data()](int corner) {
        return gather_quads<Real>([&](int k) { return quads + corners[k]->node[corner]; }).v;
      };
    };
    const Real* const numbers = &in.links.shapes[shape_place(start, 0, D)];
    // A tile is read across its lines, which the processor's own prefetching does not follow.
    constexpr Index per_line = 64 / sizeof(Real);
    const Index ahead = (start + 2 * shape_tile) * shape_numbers(D);
    for (Index k = 0; k < Index{P::width} * shape_numbers(D); k += per_line) {
      __builtin_prefetch(&in.links.shapes[std::min(ahead + k, in.links.shapes.size() - 1)]);
    }
    auto shape = shape_from<P, D>([&](int k) { return P::load(numbers + k * shape_tile); });

    const auto take = [&](int corner, const Vec3<P>& f) { spread_lanes(f, out[corner].data()); };
    if constexpr (Tangent) {
      hand_out(shape,
               stress_tangent(shape, moduli, rule, lag, at(in.offsets), at(in.velocities),
                              at(in.direction), {P(in.blend.offsets), P(in.blend.velocities)}),
               take);
    } else {
      hand_out(shape, weighted_stress(shape, moduli, rule, lag, at(in.offsets), at(in.velocities)),
               take);
    }

    const Index end = std::min<Index>(P::width, last - start);
    for (Index k = std::max<Index>(0, first - start); k < end; ++k) {
      if (slots != nullptr) {
        for (int c = 0; c <= D; ++c) slots[4 * (start + k) + c] = out[c][k].v;
        continue;
      }
      for (int c = 0; c <= D; ++c) {
        // All four numbers, which makes it one instruction.
        Quad<Real>& sum = sums[corners[k]->node[c]];
        sum = {sum.v + out[c][k].v, sum.w + out[c][k].w};
      }
    }
  }
}

template <class Real, bool Tangent>
void range_of_links(const LinkForces<Real, Host, Tangent>& in, Index first, Index last,
                    Span<Quad<Real>, Host> sums) {
  const std::int32_t* const material_of = in.links.material_of.data();
  const Index elements_end = std::min(last, in.links.elements);
  while (first < elements_end) {
    const Index end =
        std::upper_bound(material_of + first, material_of + elements_end, material_of[first]) -
        material_of;
    if (in.links.dimensions == 2) {
      run_of_elements<2>(in, first, end, sums.data());
    } else {
      run_of_elements<3>(in, first, end, sums.data());
    }
    first = end;
  }
  for (Index link = first; link < last; ++link) {
    const Vec3<Real> force = in.spring(link);
    if (in.slot_forces.size() > 0) {
      in.slot_forces[4 * link] = force;
      in.slot_forces[4 * link + 1] = Vec3<Real>{} - force;
    } else {
      sums[in.links.corners[link].node[0]].v += force;
      sums[in.links.corners[link].node[1]].v += Vec3<Real>{} - force;
    }
  }
}

}  // namespace

template <class Real, bool Tangent>
void sum_forces(Host host, const LinkForces<Real, Host, Tangent>& forces,
                Span<Quad<Real>, Host> sums) {
  const Index count = forces.links.corners.size();
  if (forces.slot_forces.size() == 0) {
    std::fill_n(sums.data(), sums.size(), Quad<Real>{});
    range_of_links(forces, 0, count, sums);
    return;
  }
  for_each_task(host, (count + task_size - 1) / task_size, [&](Index task) {
    range_of_links(forces, task * task_size, std::min(count, (task + 1) * task_size), sums);
  });
  const SumSlots<Real, Host> add{forces.links, forces.slot_forces, sums};
  for_each_task(host, (sums.size() + task_size - 1) / task_size, [&](Index task) {
    const Index end = std::min(sums.size(), (task + 1) * task_size);
    for (Index node = task * task_size; node < end; ++node) add(node);
  });
}

template void sum_forces(Host, const LinkForces<float, Host>&, Span<Quad<float>, Host>);
template void sum_forces(Host, const LinkForces<double, Host>&, Span<Quad<double>, Host>);
template void sum_forces(Host, const LinkForces<double, Host, true>&, Span<Quad<double>, Host>);

}  // namespace lissom::fem
