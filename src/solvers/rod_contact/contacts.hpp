#pragma once

// Contacts between edges in the explicit step: find_contacts() once, and resolve_contacts() in each
// round.

#include "autodiff/pass.hpp"
#include "solvers/rod_contact/candidates.hpp"
#include "solvers/rod_contact/friction.hpp"

namespace lissom::rod_contact {

using rod::SectionOf;
using rod::VertexRecord;

/// [m]
template <class T>
struct Terms {
  static constexpr bool is_constant = true;

  /// The sum of the radii, and by how much the edges may still overlap.
  T thickness;
  T excused;
  /// The contact is idle unless the centre lines are closer.
  T range;
};

struct PrepareContact {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, const VertexRecord<T>& a0,
                                const VertexRecord<T>& a1, const VertexRecord<T>& b0,
                                const VertexRecord<T>& b1, const SectionOf<T>& first,
                                const SectionOf<T>& second, const Terms<T>& terms,
                                const Clock<T>& clock) {
    Closest<T> closest =
        closest_points(a0.position, a1.position, b0.position, b1.position, terms.thickness);
    const Vec3<T>& separation = closest.separation;
    contact.normal = normal_of(separation, a1.position - a0.position, b1.position - b0.position,
                               terms.thickness);
    // An overlap of a thousandth stays, or the rounding of positions would make the rods jitter.
    T gap = dot(contact.normal, separation) - terms.thickness + terms.excused;
    T slack = clamped(gap, T(-1e-3) * terms.thickness, T(0));
    contact.least_speed = (slack - gap) * clock.inverse_dt;

    const T& s = closest.on_first;
    const T& t = closest.on_second;
    T s0 = T(1) - s;
    T t0 = T(1) - t;
    const auto weighed = [&](T VertexRecord<T>::* field) {
      return fma(s0 * s0, a0.*field, s * s * a1.*field) +
             fma(t0 * t0, b0.*field, t * t * b1.*field);
    };
    // Between two grips, the whole change would fling the far ends of the edges away.
    T mobility = max_of(weighed(&VertexRecord<T>::mobility),
                        T(0.02) * weighed(&VertexRecord<T>::inverse_mass));
    T mass = if_less(dot(separation, separation), terms.range * terms.range, T(1) / mobility, T(0));
    contact.on_first = s;
    contact.on_second = t;
    contact.first_from = -(mass * s0 * a0.mobility);
    contact.first_to = -(mass * s * a1.mobility);
    contact.second_from = mass * t0 * b0.mobility;
    contact.second_to = mass * t * b1.mobility;
    contact.friction = friction_between(first.friction, second.friction);
    contact.kinetic_friction = friction_between(first.kinetic_friction, second.kinetic_friction);
    contact.change = {T(0), T(0), T(0)};
  }
};

struct ResolveContact {
  template <class T>
  HOST_DEVICE static void apply(Contact<T>& contact, VertexRecord<T>& a0, VertexRecord<T>& a1,
                                VertexRecord<T>& b0, VertexRecord<T>& b1) {
    Vec3<T> first = fma(contact.on_first, a1.velocity - a0.velocity, a0.velocity);
    Vec3<T> second = fma(contact.on_second, b1.velocity - b0.velocity, b0.velocity);
    // The change that would stop all relative motion, split along the normal and across it.
    Vec3<T> stop = contact.change + (first - second);
    T along = dot(contact.normal, stop);
    Vec3<T> across = fma(-along, contact.normal, stop);
    T push = max_of(T(0), along + contact.least_speed);

    T share = friction_share(dot(across, across), push, contact.friction, contact.kinetic_friction);
    Vec3<T> change = fma(push, contact.normal, share * across);
    Vec3<T> more = change - contact.change;
    contact.change = change;
    a0.velocity = fma(contact.first_from, more, a0.velocity);
    a1.velocity = fma(contact.first_to, more, a1.velocity);
    b0.velocity = fma(contact.second_from, more, b0.velocity);
    b1.velocity = fma(contact.second_to, more, b1.velocity);
  }
};

struct GrowOlder {
  template <class T>
  HOST_DEVICE static void apply(Age<T>& age, const Clock<T>& clock) {
    age.value = age.value + clock.dt;
  }
};

using Operations = autodiff::List<PrepareContact, ResolveContact, GrowOlder>;

template <class Pass, class T = typename Pass::T>
HOST_DEVICE Terms<T> terms_of(const Pass& pass, const Layout& at, const Pair& pair) {
  const Outlook<T>& outlook = pass.at(at.outlook, 0);
  const Capsule<T>& first = pass.at(at.capsules, pair.first);
  const Capsule<T>& second = pass.at(at.capsules, pair.second);
  T thickness = first.radius + second.radius;
  T range = thickness + reach_of(first, outlook.travel) + reach_of(second, outlook.travel);
  if (pair.second < pass.at(at.places, pair.first).rod_end) {
    range = if_less(spare_arc(first, second), T(0), T(0), range);
  }
  return {thickness,
          outlook.excused * min_of(pass.at(at.first_overlaps, pair.first).value,
                                   pass.at(at.first_overlaps, pair.second).value),
          range};
}

/// Calls use() with the records of the four vertices.
template <class Pass, class Use>
HOST_DEVICE void with_vertices(const Pass& pass, const rod::Layout& rods, const Pair& pair,
                               const Use& use) {
  const rod::Ends first = pass.at(rods.ends, pair.first);
  const rod::Ends second = pass.at(rods.ends, pair.second);
  use(pass.at(rods.vertices, first.from), pass.at(rods.vertices, first.to),
      pass.at(rods.vertices, second.from), pass.at(rods.vertices, second.to));
}

/// Marks the candidates that are within range in any lane.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void mark_near(Pass& pass, const rod::Layout& rods, const Layout& at,
                           const Clock<T>& clock) {
  look_ahead(pass, rods, at, clock);
  if (pass.at(at.counts, 0).is_due != 0) list_candidates(pass, rods, at);
  pass.forward_each(pass.at(at.counts, 0).candidates, [&](int k) {
    const Pair pair = pass.at(at.candidates, k);
    Terms<T> terms = terms_of(pass, at, pair);
    with_vertices(pass, rods, pair, [&](auto& a0, auto& a1, auto& b0, auto& b1) {
      Vec3<T> separation =
          closest_points(a0.position, a1.position, b0.position, b1.position, terms.thickness)
              .separation;
      pass.at(at.is_near, k) = any_less(dot(separation, separation), terms.range * terms.range);
    });
  });
}

template <class Pass>
HOST_DEVICE void schedule_near(Pass& pass, const rod::Layout& rods, const Layout& at) {
  const auto list = [&] {
    int count = 0;
    const int candidates = pass.at(at.counts, 0).candidates;
    for (int k = 0; k < candidates; ++k) {
      if (pass.at(at.is_near, k) == 0) continue;
      if (count == at.pairs.count) {
        pass.run_out_of_room();
        break;
      }
      pass.at(at.pairs, count++) = pass.at(at.candidates, k);
    }
    return count;
  };
  autodiff::schedule(pass, at.sequence, list, [&](int k, const auto& visit) {
    const rod::Ends first = pass.at(rods.ends, pass.at(at.pairs, k).first);
    const rod::Ends second = pass.at(rods.ends, pass.at(at.pairs, k).second);
    visit(first.from);
    visit(first.to);
    visit(second.from);
    visit(second.to);
  });
}

/// Takes the velocities that the step would have without contact.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void find_contacts(Pass& pass, const rod::Layout& rods, const Layout& at,
                               const Clock<T>& clock) {
  if (!at.is_enabled()) return;
  pass.in_order([&] { pass.keep(at.outlook, 1); },
                [&] { pass.keep(at.pairs, autodiff::length_of(pass, at.sequence)); },
                [&] {
                  if constexpr (!Pass::backwards) mark_near(pass, rods, at, clock);
                },
                [&] { schedule_near(pass, rods, at); },
                [&] {
                  pass.run(PrepareContact{}, at.sequence.waves, [&](int k, auto apply) {
                    const Pair pair = pass.at(at.pairs, k);
                    with_vertices(pass, rods, pair, [&](auto&... vertices) {
                      apply(pass.at(at.contacts, k), vertices...,
                            pass.at(rods.sections, pair.first), pass.at(rods.sections, pair.second),
                            terms_of(pass, at, pair), clock);
                    });
                  });
                },
                [&] {
                  pass.run(GrowOlder{}, autodiff::Apart{1},
                           [&](int k, auto apply) { apply(pass.at(at.age, k), clock); });
                });
}

template <class Pass>
HOST_DEVICE void resolve_contacts(Pass& pass, const rod::Layout& rods, const Layout& at) {
  if (!at.is_enabled()) return;
  pass.run(ResolveContact{}, at.sequence.waves, [&](int k, auto apply) {
    with_vertices(pass, rods, pass.at(at.pairs, k),
                  [&](auto&... vertices) { apply(pass.at(at.contacts, k), vertices...); });
  });
}

}  // namespace lissom::rod_contact
