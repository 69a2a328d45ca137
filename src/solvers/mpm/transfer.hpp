#pragma once

// From particles to the grid and back, with a reverse of its own. Each cell adds up its particles
// in their order, and each node its cells in the stencil's, so every team gets the same bits.

#include <cstdint>

#include "solvers/mpm/grid.hpp"
#include "solvers/mpm/stencil.hpp"

namespace lissom::mpm {

/// What a transfer overwrites of a particle.
template <class T>
struct Motion {
  Vec3<T> position;
  Vec3<T> velocity;
  Gradient<T> gradient;
};

template <class Pass, class T = typename Pass::T>
class Transfer {
 public:
  HOST_DEVICE Transfer(const Pass& pass, const Layout& at)
      : pass_(pass), at_(at), spacing_(pass.at(at.spacing, 0)) {}

  /// The particles have been located. `kept` may be null.
  HOST_DEVICE void forward(const T& dt, Motion<T>* kept) const {
    find_velocities();
    for_cells([&](int cell) {
      if (pass_.at(at_.grid.cells, cell).head == 0) return;
      Node<T>* const patch = patch_of(cell);
      for (int k = 0; k < stencil_nodes; ++k) patch[k] = node_of(cell, k);
      T scale = T(4) * spacing_.inverse;
      for_particles_in(pass_, at_.grid, cell, [&](int p) {
        ParticleOf<T>& particle = pass_.at(at_.particles, p);
        if (kept != nullptr) kept[p] = {particle.position, particle.velocity, particle.gradient};
        Affine<T> sums =
            collect(offset_of(particle, cell), [&](int k) { return Four<T>::read(patch[k]); });
        particle.velocity = sums.value.v();
        particle.gradient = {(sums.x * scale).v(), (sums.y * scale).v(), (sums.z * scale).v()};
        particle.position = fma(dt, sums.value.v(), particle.position);
      });
    });
  }

  /// It computes the grid again from the particles as they were.
  HOST_DEVICE void reverse(const T& dt, const Motion<T>* kept) const {
    pass_.team().each(at_.particles.count, [&](int p) {
      ParticleOf<T>& particle = pass_.at(at_.particles, p);
      ParticleOf<T>& by = pass_.adjoint(particle);
      by.velocity = fma(dt, by.position, by.velocity);
      by.position = fma(T(-4) * spacing_.inverse * spacing_.inverse,
                        products(by.gradient, particle.velocity), by.position);
      particle.position = kept[p].position;
      particle.velocity = kept[p].velocity;
      particle.gradient = kept[p].gradient;
    });
    locate(pass_, at_);
    find_velocities();
    to_nodes([&](int p) { return adjoint_field(p); },
             [&](Node<T>& node, const Four<T>& by_velocity) {
               Vec3<T> by_momentum = node.w * by_velocity.v();
               pass_.adjoint(node) = {by_momentum, -dot(by_momentum, node.v)};
             });
    for_cells([&](int cell) {
      for_particles_in(pass_, at_.grid, cell, [&](int p) { take_adjoints(p, cell); });
    });
  }

 private:
  HOST_DEVICE static Vec3<T> products(const Gradient<T>& g, const Vec3<T>& a) {
    return {dot(g.by_x, a), dot(g.by_y, a), dot(g.by_z, a)};
  }

  HOST_DEVICE static Affine<T> field_of(const Four<T>& value, const Gradient<T>& g,
                                        const T& scale) {
    return {value, Four<T>::of(g.by_x, T(0)) * scale, Four<T>::of(g.by_y, T(0)) * scale,
            Four<T>::of(g.by_z, T(0)) * scale};
  }

  /// Of momentum and mass.
  HOST_DEVICE Affine<T> momentum_field(int p) const {
    const ParticleOf<T>& particle = pass_.at(at_.particles, p);
    T mass = pass_.at(at_.matter, p).mass;
    return field_of(Four<T>::of(particle.velocity, T(1)) * mass, particle.gradient,
                    mass * spacing_.cell);
  }

  /// What the particle adds to the adjoints of the nodes' velocities.
  HOST_DEVICE Affine<T> adjoint_field(int p) const {
    const ParticleOf<T>& by = pass_.adjoint(pass_.at(at_.particles, p));
    return field_of(Four<T>::of(by.velocity, T(0)), by.gradient, T(4) * spacing_.inverse);
  }

  HOST_DEVICE Vec3<T> offset_of(const ParticleOf<T>& particle, int cell) const {
    return spacing_.inverse * particle.position - vec_cast<T>(pass_.at(at_.grid.cells, cell).key);
  }

  HOST_DEVICE Node<T>* patch_of(int cell) const {
    return &pass_.at(at_.grid.patches, stencil_nodes * cell);
  }

  HOST_DEVICE Node<T>& node_of(int cell, int k) const {
    return pass_.at(at_.grid.values, pass_.at(at_.grid.nodes_of_cell, stencil_nodes * cell + k));
  }

  template <class Task>
  HOST_DEVICE void for_cells(const Task& task) const {
    pass_.team().each(pass_.at(at_.grid.census, 0).cells, [&](int k) { task(k + 1); });
  }

  /// Spreads field(p) of each particle, and calls finish(node, its sum).
  template <class Field, class Finish>
  HOST_DEVICE void to_nodes(const Field& field, const Finish& finish) const {
    const Grid& grid = at_.grid;
    for_cells([&](int cell) {
      Node<T>* const patch = patch_of(cell);
      for (int k = 0; k < stencil_nodes; ++k) Four<T>{}.write(patch[k]);
      for_particles_in(pass_, grid, cell, [&](int p) {
        spread(field(p), offset_of(pass_.at(at_.particles, p), cell), patch);
      });
    });
    pass_.team().each(pass_.at(grid.census, 0).nodes, [&](int before) {
      const int* const places = &pass_.at(grid.patches_of_node, stencil_nodes * (before + 1));
      const auto part = [&](int k) { return Four<T>::read(pass_.at(grid.patches, places[k])); };
      Four<T> sum{};
      for (int k = 0; k < stencil_nodes; k += 3) sum = sum + (part(k) + part(k + 1) + part(k + 2));
      finish(pass_.at(grid.values, before + 1), sum);
    });
  }

  HOST_DEVICE void find_velocities() const {
    to_nodes([&](int p) { return momentum_field(p); },
             [](Node<T>& node, const Four<T>& sum) {
               // The inverse of a smaller mass could overflow a float.
               T least(1e-30);
               T inverse = if_less(least, sum.w(), T(1) / max_of(least, sum.w()), T(0));
               node = {inverse * sum.v(), inverse};
             });
  }

  /// From the nodes' momenta and masses, and through the weights of both ways.
  HOST_DEVICE void take_adjoints(int p, int cell) const {
    ParticleOf<T>& particle = pass_.at(at_.particles, p);
    Vec3<T> offset = offset_of(particle, cell);
    const auto by_node = [&](int k) { return Four<T>::read(pass_.adjoint(node_of(cell, k))); };
    const auto slopes = [&](const Affine<T>& field, const auto& node) {
      Four<T> center = at_node(field, offset);
      const auto step = [](const Four<T>& middle, const Four<T>& change, int to) {
        if (to == 1) return middle;
        return to == 0 ? middle - change : middle + change;
      };
      return sum_by_slopes(offset, [&](int i, int j, int k) {
        return node(9 * i + 3 * j + k) *
               step(step(step(center, field.x, i), field.y, j), field.z, k);
      });
    };
    Vec3<T> by_offset =
        slopes(adjoint_field(p), [&](int k) { return Four<T>::read(node_of(cell, k)); });
    ParticleOf<T>& by = pass_.adjoint(particle);
    by.position = fma(spacing_.inverse, by_offset, by.position);
    by.position = fma(spacing_.inverse, slopes(momentum_field(p), by_node), by.position);

    Affine<T> sums = collect(offset, by_node);
    Matter<T>& matter = pass_.at(at_.matter, p);
    const Gradient<T>& g = particle.gradient;
    by.position = fma(-matter.mass, products(g, sums.value.v()), by.position);
    by.velocity = matter.mass * sums.value.v();
    T scale = matter.mass * spacing_.cell;
    by.gradient = {scale * sums.x.v(), scale * sums.y.v(), scale * sums.z.v()};
    T moments = dot(g.by_x, sums.x.v()) + dot(g.by_y, sums.y.v()) + dot(g.by_z, sums.z.v());
    T& by_mass = pass_.adjoint(matter).mass;
    by_mass = by_mass + fma(spacing_.cell, moments,
                            dot_plus(particle.velocity, sums.value.v(), sums.value.w()));
  }

  const Pass& pass_;
  const Layout& at_;
  Spacing<T> spacing_;
};

/// Gives the particles the grid's velocity and its gradient, and moves them.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void transfer(Pass& pass, const Layout& at, const Clock<T>& clock) {
  auto* const kept = reinterpret_cast<Motion<T>*>(
      pass.take_tape(std::int64_t{at.particles.count} * Array<Motion>::stride));
  if constexpr (Pass::backwards) {
    Transfer<Pass>(pass, at).reverse(clock.dt, kept);
  } else {
    Transfer<Pass>(pass, at).forward(clock.dt, kept);
  }
}

}  // namespace lissom::mpm
