#pragma once

// A step of each law. It leaves in a particle's gradient what the particle gives to the grid: the
// gradient less 4 dt / (density cell^2) times the Kirchhoff stress (Hu et al. 2018, MLS-MPM).

#include "autodiff/operation.hpp"
#include "solvers/mpm/records.hpp"

namespace lissom::mpm {

template <class T>
HOST_DEVICE inline Gradient<T> scaled(const T& factor, const Gradient<T>& a) {
  return {factor * a.by_x, factor * a.by_y, factor * a.by_z};
}

/// The dilation after the displacement gradient `d`. Small changes keep their digits.
template <class T>
HOST_DEVICE inline T dilated(const T& dilation, const Gradient<T>& d) {
  Vec3<T> minors = cross(d.by_y, d.by_z);
  T second =
      minors.x + fms(d.by_x.x, d.by_y.y + d.by_z.z, fma(d.by_x.y, d.by_y.x, d.by_x.z * d.by_z.x));
  T growth = d.by_x.x + d.by_y.y + d.by_z.z + dot_plus(d.by_x, minors, second);
  return dilation + fma(growth, dilation, growth);
}

/// (1 + d) (1 + e) (1 + d)' - 1, scaled towards a determinant of 1 by a step of Halley's method
/// for the cube root. The next step removes what that leaves.
template <class T>
HOST_DEVICE inline Symmetric<T> distorted(const Symmetric<T>& e, const Gradient<T>& d) {
  const auto times = [&](const T& x, const T& y, const T& z, const Vec3<T>& plus) {
    return fma(x, d.by_x, fma(y, d.by_y, fma(z, d.by_z, plus)));
  };
  // The columns of m = d (1 + e). The change is m + m' + d m'.
  Vec3<T> x = times(e.xx, e.xy, e.xz, d.by_x);
  Vec3<T> y = times(e.xy, e.yy, e.yz, d.by_y);
  Vec3<T> z = times(e.xz, e.yz, e.zz, d.by_z);
  Vec3<T> first = times(x.x, y.x, z.x, x + Vec3<T>{x.x, y.x, z.x});
  Vec3<T> second = times(x.y, y.y, z.y, y + Vec3<T>{x.y, y.y, z.y});
  Vec3<T> third = times(x.z, y.z, z.z, z + Vec3<T>{x.z, y.z, z.z});
  Symmetric<T> b{e.xx + first.x, e.yy + second.y, e.zz + third.z,
                 e.xy + first.y, e.xz + first.z,  e.yz + second.z};

  T excess = dilated(T(0), Gradient<T>{{b.xx, b.xy, b.xz}, {b.xy, b.yy, b.yz}, {b.xz, b.yz, b.zz}});
  T change = -excess / fma(T(2), excess, T(3));
  T scale = T(1) + change;
  return {fma(scale, b.xx, change),
          fma(scale, b.yy, change),
          fma(scale, b.zz, change),
          scale * b.xy,
          scale * b.xz,
          scale * b.yz};
}

/// Adds gravity, the pressure K (1/J - J) / 2 of a dilation, and viscosity to the deviatoric stress
/// `elastic`, which has the units of Matter::shear.
template <class T>
HOST_DEVICE inline void load(ParticleOf<T>& particle, Matter<T>& matter, const T& dilation,
                             const Symmetric<T>& elastic, const Clock<T>& clock) {
  Gradient<T>& g = particle.gradient;
  T viscosity = fma(matter.viscosity, dilation, matter.viscosity);
  T twice = viscosity + viscosity;
  T mean = fms(matter.bulk * dilation, fma(T(0.5), dilation, T(1)),
               T(1.0 / 3) * twice * (g.by_x.x + g.by_y.y + g.by_z.z));
  T xy = fma(viscosity, g.by_x.y + g.by_y.x, elastic.xy);
  T xz = fma(viscosity, g.by_x.z + g.by_z.x, elastic.xz);
  T yz = fma(viscosity, g.by_y.z + g.by_z.y, elastic.yz);
  g = {g.by_x - Vec3<T>{fma(twice, g.by_x.x, elastic.xx + mean), xy, xz},
       g.by_y - Vec3<T>{xy, fma(twice, g.by_y.y, elastic.yy + mean), yz},
       g.by_z - Vec3<T>{xz, yz, fma(twice, g.by_z.z, elastic.zz + mean)}};
  particle.velocity = fma(clock.dt, clock.gravity, particle.velocity);
  matter.loose_hold = particle.hold;
  particle.hold = {T(0), T(0), T(0)};
}

/// Neo-Hookean, with Simo's radial return of the distortion to the von Mises surface.
struct StrainSolid {
  template <class T>
  HOST_DEVICE static void apply(ParticleOf<T>& particle, Matter<T>& matter, const Clock<T>& clock) {
    Gradient<T> d = scaled(clock.dt, particle.gradient);
    T dilation = dilated(particle.dilation, d);
    Symmetric<T> e = distorted(particle.distortion, d);
    T mean = T(1.0 / 3) * (e.xx + e.yy + e.zz);
    Vec3<T> normal{e.xx - mean, e.yy - mean, e.zz - mean};
    Vec3<T> across{e.xy, e.xz, e.yz};
    T square = fma(T(1.5), dot(normal, normal), T(3) * dot(across, across));
    T most = fma(matter.yield, dilation, matter.yield);
    T kept = if_less(most * most, square, most / sqrt(max_of(most * most, square)), T(1));
    normal = kept * normal;
    across = kept * across;
    particle.dilation = dilation;
    particle.distortion = {normal.x + mean, normal.y + mean, normal.z + mean,
                           across.x,        across.y,        across.z};
    normal = matter.shear * normal;
    across = matter.shear * across;
    load(particle, matter, dilation,
         Symmetric<T>{normal.x, normal.y, normal.z, across.x, across.y, across.z}, clock);
  }
};

/// It bears no tension. It remembers some expansion, or noise would ratchet its volume up; but not
/// all, or spray would sink into the pool that it falls on.
struct StrainFluid {
  template <class T>
  HOST_DEVICE static void apply(ParticleOf<T>& particle, Matter<T>& matter, const Clock<T>& clock) {
    T dilation = min_of(dilated(particle.dilation, scaled(clock.dt, particle.gradient)), T(0.5));
    particle.dilation = dilation;
    load(particle, matter, min_of(dilation, T(0)), Symmetric<T>{}, clock);
  }
};

struct PrepareMatter {
  template <class T>
  HOST_DEVICE static void apply(Matter<T>& matter, const MaterialOf<T>& material,
                                const Given<T>& volume, const Given<T>& yields,
                                const Spacing<T>& spacing, const Clock<T>& clock) {
    T scale = T(4) * clock.dt * spacing.inverse * spacing.inverse / material.density;
    matter.mass = material.density * volume.value;
    matter.bulk = scale * material.bulk_modulus;
    matter.shear = scale * material.shear_modulus;
    matter.viscosity = scale * material.viscosity;
    // No distortion reaches 1e9.
    matter.yield = if_less(T(0), yields.value, material.yield_stress, T(1e9)) /
                   if_less(T(0), yields.value, material.shear_modulus, T(1));
    matter.roughness = roughness_of(material.friction);
  }
};

using LawOperations = autodiff::List<PrepareMatter, StrainSolid, StrainFluid>;

}  // namespace lissom::mpm
