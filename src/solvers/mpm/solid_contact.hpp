#pragma once

// Particles against rigid bodies and the floor.

#include "solvers/mpm/contact.hpp"
#include "solvers/rigid/field.hpp"
#include "solvers/rigid/layout.hpp"

namespace lissom::mpm {

/// The impulse acts on both at the particle's centre, which keeps angular momentum.
template <class T>
HOST_DEVICE inline void meet_body(ParticleOf<T>& particle, Matter<T>& matter,
                                  rigid::BodyRecord<T>& body, const rigid::Distance<T>& distance,
                                  const Clock<T>& clock) {
  Vec3<T> arm = particle.position - body.position;
  const Symmetric<T>& inverse = body.inverse_inertia;
  T turning = fms(dot(arm, arm), inverse.xx + inverse.yy + inverse.zz, dot(arm, inverse * arm));
  Surface<T> surface{.distance = distance.value,
                     .normal = distance.normal,
                     .velocity = rigid::velocity_at(body, particle.position),
                     .lightness = body.inverse_mass + turning,
                     .roughness = body.roughness.sliding};
  rigid::apply_impulse(body, particle.position, meet(particle, matter, surface, clock));
}

struct TouchPrimitive {
  template <class T>
  HOST_DEVICE static void apply(ParticleOf<T>& particle, Matter<T>& matter,
                                rigid::BodyRecord<T>& body, const rigid::Solid<T>& solid,
                                const Clock<T>& clock) {
    meet_body(particle, matter, body, rigid::to_primitive(body, solid, particle.position), clock);
  }
};

struct TouchMesh {
  template <class T>
  HOST_DEVICE static void apply(ParticleOf<T>& particle, Matter<T>& matter,
                                rigid::BodyRecord<T>& body, const rigid::Solid<T>& solid,
                                const rigid::Cell<T>& cell, const Clock<T>& clock) {
    meet_body(particle, matter, body, rigid::to_mesh(body, solid, cell, particle.position), clock);
  }
};

template <class Pass, class T = typename Pass::T>
struct Solids {
  HOST_DEVICE rigid::BodyRecord<T>& body(int b) const { return pass.at(at.bodies, b); }
  HOST_DEVICE const rigid::Solid<T>& solid(int b) const { return pass.at(at.solids, b); }
  HOST_DEVICE bool is_mesh(int b) const { return pass.at(at.rows, b).grid.x > 0; }

  HOST_DEVICE rigid::Cell<T> cell(int b, const Vec3<T>& point) const {
    return rigid::cell_at(body(b), solid(b), point, pass.at(at.rows, b).grid, pass.samples());
  }

  HOST_DEVICE KeyBox box(int b) const {
    if (b == at.floor) {
      const int top = cells_near(solid(b).center, solid(b).center, spacing).high.z;
      return {{-farthest_cell, -farthest_cell, -farthest_cell},
              {farthest_cell, farthest_cell, top}};
    }
    const auto& [x, y, z] = body(b).axes;
    const auto span = [&](const T& first, const T& second, const T& third) {
      return dot({magnitude(first), magnitude(second), magnitude(third)}, solid(b).extent);
    };
    Vec3<T> center = body(b).position + body(b).axes.apply(solid(b).center);
    Vec3<T> half{span(x.x, y.x, z.x), span(x.y, y.y, z.y), span(x.z, y.z, z.z)};
    return cells_near(center - half, center + half, spacing);
  }

  HOST_DEVICE bool is_within(int b, const Vec3<T>& point, const T& reach) const {
    if (b == at.floor) return any_less(point.z - solid(b).center.z, reach);
    return any_less(is_mesh(b) ? rigid::to_mesh(body(b), solid(b), cell(b, point), point).value
                               : rigid::to_primitive(body(b), solid(b), point).value,
                    reach);
  }

  /// A mesh's distances do not reach so far.
  HOST_DEVICE bool may_be_within(int b, const Vec3<T>& point, const T& reach) const {
    return is_mesh(b) || any_less(rigid::to_primitive(body(b), solid(b), point).value, reach);
  }

  const Pass& pass;
  const rigid::Layout& at;
  const Spacing<T>& spacing;
};

template <class Pass, class T = typename Pass::T>
HOST_DEVICE void touch_solids(Pass& pass, const Layout& at, const rigid::Layout& rigid,
                              const Clock<T>& clock) {
  const Contacts& contacts = at.with_solids;
  if (contacts.near.count == 0) return;
  const Solids<Pass> solids{pass, rigid, pass.at(at.spacing, 0)};
  const auto in_turn = [&] { return autodiff::InTurn{pass.at(contacts.count, 0)}; };
  pass.in_order([&] { find_contacts(pass, at, contacts, solids); },
                [&] {
                  if (!rigid.has_meshes) return;
                  pass.run(TouchMesh{}, in_turn(), [&](int k, auto apply) {
                    const auto [p, b] = pass.at(contacts.list, k);
                    if (!solids.is_mesh(b)) return;
                    ParticleOf<T>& particle = pass.at(at.particles, p);
                    apply(particle, pass.at(at.matter, p), solids.body(b), solids.solid(b),
                          solids.cell(b, particle.position), clock);
                  });
                },
                [&] {
                  pass.run(TouchPrimitive{}, in_turn(), [&](int k, auto apply) {
                    const auto [p, b] = pass.at(contacts.list, k);
                    if (solids.is_mesh(b)) return;
                    apply(pass.at(at.particles, p), pass.at(at.matter, p), solids.body(b),
                          solids.solid(b), clock);
                  });
                });
}

}  // namespace lissom::mpm
