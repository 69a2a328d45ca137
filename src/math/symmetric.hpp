#pragma once

#include "math/vec3.hpp"

namespace lissom {

/// A symmetric matrix.
template <class T>
struct Symmetric {
  T xx{};
  T yy{};
  T zz{};
  T xy{};
  T xz{};
  T yz{};
};

template <class T>
HOST_DEVICE inline Vec3<T> operator*(const Symmetric<T>& m, const Vec3<T>& a) {
  return {dot({m.xx, m.xy, m.xz}, a), dot({m.xy, m.yy, m.yz}, a), dot({m.xz, m.yz, m.zz}, a)};
}

}  // namespace lissom
