#pragma once

// Matrices of 2 or 3 columns, of scalars, packs or duals. They are spelled out, without arrays or
// loops, so that every compiler keeps them in registers.

#include <type_traits>

#include "math/vec3.hpp"

namespace lissom::fem {

using lissom::dot;
using lissom::fma;

template <class T>
struct Vec2 {
  T x{};
  T y{};

  HOST_DEVICE friend Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
  HOST_DEVICE friend Vec2 operator*(const T& s, const Vec2& a) { return {s * a.x, s * a.y}; }
};

template <class T>
HOST_DEVICE Vec2<T> fma(const T& s, const Vec2<T>& a, const Vec2<T>& b) {
  return {fma(s, a.x, b.x), fma(s, a.y, b.y)};
}

template <class T>
HOST_DEVICE T dot(const Vec2<T>& a, const Vec2<T>& b) {
  return fma(a.x, b.x, a.y * b.y);
}

template <class T, int D>
struct Mat;

template <class T>
struct Mat<T, 2> {
  Vec2<T> x;
  Vec2<T> y;
};

template <class T>
struct Mat<T, 3> {
  Vec3<T> x;
  Vec3<T> y;
  Vec3<T> z;
};

/// The matrix whose columns are `f` of the arguments' columns.
template <class T, int D, class F, class... Mats>
HOST_DEVICE Mat<T, D> by_column(const F& f, Mats&&... m) {
  if constexpr (D == 2) {
    return {f(m.x...), f(m.y...)};
  } else {
    return {f(m.x...), f(m.y...), f(m.z...)};
  }
}

/// The matrix whose entries are `f` of the arguments' entries.
template <class T, int D, class F, class... Mats>
HOST_DEVICE Mat<T, D> by_entry(const F& f, Mats&&... m) {
  return by_column<T, D>(
      [&](auto&... column) {
        if constexpr (D == 2) {
          return Vec2<T>{f(column.x...), f(column.y...)};
        } else {
          return Vec3<T>{f(column.x...), f(column.y...), f(column.z...)};
        }
      },
      m...);
}

template <class T, int D>
HOST_DEVICE Mat<T, D> operator+(const Mat<T, D>& a, const Mat<T, D>& b) {
  return by_column<T, D>([](const auto& p, const auto& q) { return p + q; }, a, b);
}

template <class T, int D>
HOST_DEVICE Mat<T, D> operator*(const std::type_identity_t<T>& s, const Mat<T, D>& a) {
  return by_column<T, D>([&](const auto& p) { return s * p; }, a);
}

/// s * a + b.
template <class T, int D>
HOST_DEVICE Mat<T, D> fma(const T& s, const Mat<T, D>& a, const Mat<T, D>& b) {
  return by_column<T, D>([&](const auto& p, const auto& q) { return fma(s, p, q); }, a, b);
}

template <class T, int D>
HOST_DEVICE Mat<T, D> operator*(const Mat<T, D>& a, const Mat<T, D>& b) {
  return by_column<T, D>(
      [&](const auto& p) {
        if constexpr (D == 2) {
          return fma(p.x, a.x, p.y * a.y);
        } else {
          return fma(p.x, a.x, fma(p.y, a.y, p.z * a.z));
        }
      },
      b);
}

/// a * b + c.
template <class T, int D>
HOST_DEVICE Mat<T, D> product_plus(const Mat<T, D>& a, const Mat<T, D>& b, const Mat<T, D>& c) {
  return by_column<T, D>(
      [&](const auto& p, const auto& q) {
        if constexpr (D == 2) {
          return fma(p.x, a.x, fma(p.y, a.y, q));
        } else {
          return fma(p.x, a.x, fma(p.y, a.y, fma(p.z, a.z, q)));
        }
      },
      b, c);
}

template <class T, int D>
HOST_DEVICE Mat<T, D> transpose(const Mat<T, D>& a) {
  if constexpr (D == 2) {
    return {{a.x.x, a.y.x}, {a.x.y, a.y.y}};
  } else {
    return {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
  }
}

/// The derivative of the determinant, which is dot(a.x, cofactor(a).x).
template <class T, int D>
HOST_DEVICE Mat<T, D> cofactor(const Mat<T, D>& a) {
  if constexpr (D == 2) {
    return {{a.y.y, T(0) - a.y.x}, {T(0) - a.x.y, a.x.x}};
  } else {
    return {cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)};
  }
}

template <class T, int D>
HOST_DEVICE Mat<T, D> plus_diagonal(const Mat<T, D>& a, const T& s) {
  if constexpr (D == 2) {
    return {{a.x.x + s, a.x.y}, {a.y.x, a.y.y + s}};
  } else {
    return {{a.x.x + s, a.x.y, a.x.z}, {a.y.x, a.y.y + s, a.y.z}, {a.z.x, a.z.y, a.z.z + s}};
  }
}

template <class T, int D>
HOST_DEVICE T trace(const Mat<T, D>& a) {
  if constexpr (D == 2) {
    return a.x.x + a.y.y;
  } else {
    return a.x.x + a.y.y + a.z.z;
  }
}

/// The sum of the squared entries.
template <class T, int D>
HOST_DEVICE T squared_norm(const Mat<T, D>& a) {
  if constexpr (D == 2) {
    return dot(a.x, a.x) + dot(a.y, a.y);
  } else {
    return dot_plus(a.x, a.x, dot_plus(a.y, a.y, dot(a.z, a.z)));
  }
}

}  // namespace lissom::fem
