#pragma once

// Particles touch other things as small balls, before the grid shares the impulses out. So a
// surface is felt where it is, however it lies in the grid and however thin the thing.

#include "autodiff/pass.hpp"
#include "solvers/mpm/grid.hpp"

namespace lissom::mpm {

/// The other side of a contact.
template <class T>
struct Surface {
  /// From the particle's centre [m], and the direction towards that.
  T distance;
  Vec3<T> normal;
  /// [m/s]
  Vec3<T> velocity;
  /// The most that a unit impulse changes that velocity by [1/kg].
  T lightness;
  T roughness;
};

template <class T>
HOST_DEVICE inline Vec3<T> no_longer_than(const T& most, const Vec3<T>& a) {
  T square = dot(a, a);
  return if_less(square, most * most, T(1), most / sqrt(max_of(T(1e-24), square))) * a;
}

/// Stops the particle at the surface, and returns the impulse that the surface takes [N s].
///
/// The grid gives a particle its neighbours' velocity again, so friction that only stopped it would
/// let a body creep. Hence the hold, which takes up a quarter of what was lacking in each step.
template <class T>
HOST_DEVICE inline Vec3<T> meet(ParticleOf<T>& particle, Matter<T>& matter,
                                const Surface<T>& surface, const Clock<T>& clock) {
  const Vec3<T>& normal = surface.normal;
  const auto tangential = [&](const Vec3<T>& a) { return fma(-dot(a, normal), normal, a); };
  T share = T(1) / fma(matter.mass, surface.lightness, T(1));
  // All that is free has had this step's gravity, which is no slip against what is not.
  Vec3<T> relative = fma(if_less(T(0), surface.lightness, T(0), -clock.dt), clock.gravity,
                         particle.velocity - surface.velocity);
  T gap = surface.distance - matter.radius;
  T push = share *
           max_of(T(0), -dot_plus(relative, normal, clock.inverse_dt * max_of(gap, T(0.5) * gap)));
  T most = matter.roughness * surface.roughness * push;
  Vec3<T> held = no_longer_than(most, tangential(matter.loose_hold));
  Vec3<T> friction = no_longer_than(most, fma(-share, tangential(relative), held));
  matter.loose_hold = matter.loose_hold - held;
  particle.hold += fma(T(0.25), friction - held, held);
  Vec3<T> change = fma(push, normal, friction);
  particle.velocity += change;
  return -matter.mass * change;
}

/// In cells: the gap up to which a contact is listed, and the most that is then between its
/// surface and the particle, or the middle of the particle's cell.
inline constexpr double listed_gap = 0.25;
inline constexpr double particle_reach = listed_gap + 0.25;
inline constexpr double cell_reach = particle_reach + 0.87;

/// The cells whose particles may touch what lies between two corners [m].
template <class T>
HOST_DEVICE inline KeyBox cells_near(const Vec3<T>& low, const Vec3<T>& high,
                                     const Spacing<T>& spacing) {
  T reach = T(particle_reach) * spacing.cell;
  return {key_of(low - Vec3<T>{reach, reach, reach}, spacing),
          key_of(high + Vec3<T>{reach, reach, reach}, spacing)};
}

/// Lists the contacts of located particles with some things, which have
///
///   box(thing)                      a KeyBox from cells_near()
///   is_within(thing, point, reach)  whether the point is within reach [m] of it
///   may_be_within(...)              the same for the middle of a cell, and may err towards yes
template <class Pass, class Things, class T = typename Pass::T>
HOST_DEVICE void search(const Pass& pass, const Layout& at, const Contacts& contacts,
                        const Things& things) {
  const Grid& grid = at.grid;
  const Census& census = pass.at(grid.census, 0);
  const T& cell_size = pass.at(at.spacing, 0).cell;
  int& near_count = pass.at(contacts.near_count, 0);
  pass.team().wait();
  pass.team().alone([&] {
    pass.at(contacts.count, 0) = near_count = 0;
    for (int thing = 0; thing < contacts.near.count; ++thing) {
      const KeyBox box = things.box(thing);
      if (overlap(box, census.bounds)) pass.at(contacts.near, near_count++) = {box, thing};
    }
  });
  if (near_count == 0) return;

  pass.team().each(census.cells, [&](int before) {
    const Key key = pass.at(grid.cells, before + 1).key;
    Range range{};
    for (int k = 0; k < near_count; ++k) {
      const NearThing& near = pass.at(contacts.near, k);
      if (overlap(near.box, {key, key}) &&
          things.may_be_within(near.thing, cell_size * vec_cast<T>(key),
                               T(cell_reach) * cell_size)) {
        range = {range.end == 0 ? k : range.first, k + 1};
      }
    }
    pass.at(contacts.near_cell, before + 1) = range;
  });

  const auto for_contacts = [&](int chunk, const auto& task) {
    for (int p = chunk * chunk_size; p < (chunk + 1) * chunk_size && p < at.particles.count; ++p) {
      const Range range = pass.at(contacts.near_cell, pass.at(grid.cell_of, p));
      for (int k = range.first; k < range.end; ++k) {
        const int thing = pass.at(contacts.near, k).thing;
        T reach = fma(T(listed_gap), cell_size, pass.at(at.matter, p).radius);
        if (things.is_within(thing, pass.at(at.particles, p).position, reach))
          task(Touch{p, thing});
      }
    }
  };
  pass.team().each(contacts.parts.count, [&](int chunk) {
    int count = 0;
    for_contacts(chunk, [&](const Touch& /*touch*/) { ++count; });
    pass.at(contacts.parts, chunk) = {0, count};
  });
  pass.team().alone([&] {
    int total = 0;
    for (int chunk = 0; chunk < contacts.parts.count; ++chunk) {
      Range& part = pass.at(contacts.parts, chunk);
      if (part.end > contacts.list.count - total) {
        pass.run_out_of_room();
        part.end = 0;
      }
      part = {total, total + part.end};
      total = part.end;
    }
    pass.at(contacts.count, 0) = total;
  });
  pass.team().each(contacts.parts.count, [&](int chunk) {
    int next = pass.at(contacts.parts, chunk).first;
    if (next == pass.at(contacts.parts, chunk).end) return;
    for_contacts(chunk, [&](const Touch& touch) { pass.at(contacts.list, next++) = touch; });
  });
}

/// Renews the list. A reverse pass gets the earlier one back.
template <class Pass, class Things>
HOST_DEVICE void find_contacts(Pass& pass, const Layout& at, const Contacts& contacts,
                               const Things& things) {
  pass.in_order([&] { pass.keep(contacts.list, pass.at(contacts.count, 0)); },
                [&] { pass.keep(contacts.count, 1); },
                [&] {
                  if constexpr (!Pass::backwards) search(pass, at, contacts, things);
                });
}

}  // namespace lissom::mpm
