#pragma once

// Particles against the edges of rods, as capsules.

#include "solvers/mpm/contact.hpp"
#include "solvers/rod/layout.hpp"

namespace lissom::mpm {

/// How far along an edge the point nearest to another lies, from 0 to 1.
template <class T>
HOST_DEVICE inline T nearest_share(const Vec3<T>& along, const Vec3<T>& from_start) {
  return clamped(dot(along, from_start) / dot(along, along), T(0), T(1));
}

/// The impulse acts on the centreline, so friction does not twist the rod.
struct TouchEdge {
  template <class T>
  HOST_DEVICE static void apply(ParticleOf<T>& particle, Matter<T>& matter,
                                rod::VertexRecord<T>& from, rod::VertexRecord<T>& to,
                                const rod::SectionOf<T>& section, const rod::EdgeSize<T>& size,
                                const Clock<T>& clock) {
    Vec3<T> along = to.position - from.position;
    Vec3<T> offset = particle.position - from.position;
    T share = nearest_share(along, offset);
    Vec3<T> away = fma(-share, along, offset);
    T distance = sqrt(max_of(T(1e-24), dot(away, away)));
    T first = (T(1) - share) * from.mobility;
    T second = share * to.mobility;
    Surface<T> surface{.distance = distance - size.radius,
                       .normal = (T(1) / distance) * away,
                       .velocity = fma(share, to.velocity - from.velocity, from.velocity),
                       .lightness = fma(share, second - first, first),
                       .roughness = roughness_of(section.kinetic_friction)};
    Vec3<T> impulse = meet(particle, matter, surface, clock);
    from.velocity = fma(first, impulse, from.velocity);
    to.velocity = fma(second, impulse, to.velocity);
  }
};

template <class Pass, class T = typename Pass::T>
struct Edges {
  HOST_DEVICE KeyBox box(int edge) const {
    const auto [from, to] = pass.at(rods.ends, edge);
    const Vec3<T>& a = pass.at(rods.vertices, from).position;
    const Vec3<T>& b = pass.at(rods.vertices, to).position;
    const T& r = pass.at(rods.sizes, edge).radius;
    return cells_near<T>({min_of(a.x, b.x) - r, min_of(a.y, b.y) - r, min_of(a.z, b.z) - r},
                         {max_of(a.x, b.x) + r, max_of(a.y, b.y) + r, max_of(a.z, b.z) + r},
                         spacing);
  }

  HOST_DEVICE bool is_within(int edge, const Vec3<T>& point, const T& reach) const {
    const auto [from, to] = pass.at(rods.ends, edge);
    const Vec3<T>& start = pass.at(rods.vertices, from).position;
    Vec3<T> along = pass.at(rods.vertices, to).position - start;
    Vec3<T> away = fma(-nearest_share(along, point - start), along, point - start);
    T most = reach + pass.at(rods.sizes, edge).radius;
    return any_less(dot(away, away), most * most);
  }

  HOST_DEVICE bool may_be_within(int edge, const Vec3<T>& point, const T& reach) const {
    return is_within(edge, point, reach);
  }

  const Pass& pass;
  const rod::Layout& rods;
  const Spacing<T>& spacing;
};

template <class Pass, class T = typename Pass::T>
HOST_DEVICE void touch_rods(Pass& pass, const Layout& at, const rod::Layout& rods,
                            const Clock<T>& clock) {
  const Contacts& contacts = at.with_edges;
  if (contacts.near.count == 0) return;
  pass.in_order(
      [&] { find_contacts(pass, at, contacts, Edges<Pass>{pass, rods, pass.at(at.spacing, 0)}); },
      [&] {
        pass.run(TouchEdge{}, autodiff::InTurn{pass.at(contacts.count, 0)}, [&](int k, auto apply) {
          const auto [p, edge] = pass.at(contacts.list, k);
          const auto [from, to] = pass.at(rods.ends, edge);
          apply(pass.at(at.particles, p), pass.at(at.matter, p), pass.at(rods.vertices, from),
                pass.at(rods.vertices, to), pass.at(rods.sections, edge), pass.at(rods.sizes, edge),
                clock);
        });
      });
}

}  // namespace lissom::mpm
