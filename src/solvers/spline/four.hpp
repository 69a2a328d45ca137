#pragma once

#include <cmath>

#include "math/vec3.hpp"

namespace lissom::spline {

using Vector = Vec3<double>;

/// Four doubles side by side: x, y, z and the roll of a control point, or one number at the four
/// points of a span. Unlike a pack, it has that width on every processor.
class Four {
  using Lanes = double __attribute__((vector_size(4 * sizeof(double))));

 public:
  Four() = default;
  explicit Four(double all) : lanes_{all, all, all, all} {}
  Four(double a, double b, double c, double d) : lanes_{a, b, c, d} {}
  Four(const Vector& place, double roll) : lanes_{place.x, place.y, place.z, roll} {}

  double operator[](int lane) const { return lanes_[lane]; }
  void set(int lane, double value) { lanes_[lane] = value; }
  Vector place() const { return {lanes_[0], lanes_[1], lanes_[2]}; }
  double roll() const { return lanes_[3]; }
  double sum() const { return (lanes_[0] + lanes_[1]) + (lanes_[2] + lanes_[3]); }

  friend Four operator+(const Four& a, const Four& b) { return Four(a.lanes_ + b.lanes_); }
  friend Four operator-(const Four& a, const Four& b) { return Four(a.lanes_ - b.lanes_); }
  friend Four operator-(const Four& a) { return Four(-a.lanes_); }
  friend Four operator*(const Four& a, const Four& b) { return Four(a.lanes_ * b.lanes_); }
  friend Four operator/(const Four& a, const Four& b) { return Four(a.lanes_ / b.lanes_); }
  friend Four operator*(double a, const Four& b) { return Four(a * b.lanes_); }
  Four& operator+=(const Four& other) { return *this = *this + other; }
  Four& operator-=(const Four& other) { return *this = *this - other; }

  /// a * b + c and a * b - c, rounded once on every processor.
  friend Four fma(const Four& a, const Four& b, const Four& c) {
#if defined(__FMA__) && !defined(__clang__)
    return Four(__builtin_ia32_vfmaddpd256(a.lanes_, b.lanes_, c.lanes_));
#else
    return {std::fma(a[0], b[0], c[0]), std::fma(a[1], b[1], c[1]), std::fma(a[2], b[2], c[2]),
            std::fma(a[3], b[3], c[3])};
#endif
  }
  friend Four fms(const Four& a, const Four& b, const Four& c) { return fma(a, b, -c); }
  friend Four sqrt(const Four& a) {
    return {std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
  }

  /// The sum of each.
  friend Four sums(const Four& a, const Four& b, const Four& c, const Four& d) {
    const Four first = Four(a[0], b[0], a[2], b[2]) + Four(a[1], b[1], a[3], b[3]);
    const Four last = Four(c[0], d[0], c[2], d[2]) + Four(c[1], d[1], c[3], d[3]);
    return Four(first[0], first[1], last[0], last[1]) + Four(first[2], first[3], last[2], last[3]);
  }

 private:
  explicit Four(const Lanes& lanes) : lanes_(lanes) {}

  Lanes lanes_{};
};

inline Vector lane_of(const Vec3<Four>& v, int lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

inline void set_lane(Vec3<Four>& v, int lane, const Vector& value) {
  v.x.set(lane, value.x);
  v.y.set(lane, value.y);
  v.z.set(lane, value.z);
}

/// The lanes, weighted and added up.
inline Vector blend(const Four& weights, const Vec3<Four>& v) {
  return sums(weights * v.x, weights * v.y, weights * v.z, Four()).place();
}

}  // namespace lissom::spline
