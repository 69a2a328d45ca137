#pragma once

// Quadratic B-splines between a particle and its 27 nodes, one axis at a time. Lengths are in
// cells. A CPU takes the four numbers of a node at once, and rounds each as a card does.

#include "solvers/mpm/records.hpp"

namespace lissom::mpm {

/// A Node to compute with.
template <class T>
struct Four {
  HOST_DEVICE static Four of(const Vec3<T>& v, const T& w) { return {{v, w}}; }
  HOST_DEVICE static Four read(const Node<T>& from) { return {from}; }
  HOST_DEVICE void write(Node<T>& to) const { to = node; }
  HOST_DEVICE Vec3<T> v() const { return node.v; }
  HOST_DEVICE T w() const { return node.w; }

  HOST_DEVICE Four operator+(const Four& b) const { return of(v() + b.v(), w() + b.w()); }
  HOST_DEVICE Four operator-(const Four& b) const { return of(v() - b.v(), w() - b.w()); }
  HOST_DEVICE Four operator*(const T& s) const { return of(s * v(), s * w()); }
  HOST_DEVICE Four operator*(const Four& b) const {
    return of({v().x * b.v().x, v().y * b.v().y, v().z * b.v().z}, w() * b.w());
  }

  Node<T> node;
};

#ifndef __CUDACC__
template <std::floating_point T>
struct Four<T> {
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attribute on a dependent alias.
  typedef T Lanes __attribute__((vector_size(4 * sizeof(T)), aligned(sizeof(T))));

  static Four of(const Vec3<T>& v, T w) { return {Lanes{v.x, v.y, v.z, w}}; }
  static Four read(const Node<T>& from) { return {*reinterpret_cast<const Lanes*>(&from)}; }
  void write(Node<T>& to) const { *reinterpret_cast<Lanes*>(&to) = lanes; }
  Vec3<T> v() const { return {lanes[0], lanes[1], lanes[2]}; }
  T w() const { return lanes[3]; }

  Four operator+(const Four& b) const { return {lanes + b.lanes}; }
  Four operator-(const Four& b) const { return {lanes - b.lanes}; }
  Four operator*(T s) const { return {lanes * s}; }
  Four operator*(const Four& b) const { return {lanes * b.lanes}; }

  Lanes lanes;
};
#endif

template <class T>
HOST_DEVICE inline T sum_of(const Four<T>& a) {
  return (a.v().x + a.v().y) + (a.v().z + a.w());
}

/// At the nodes -1, 0 and 1 along an axis.
template <class Item>
struct Three {
  Item low;
  Item middle;
  Item high;
};

template <class Of>
HOST_DEVICE inline auto three(const Of& of) {
  return Three<decltype(of(0))>{of(0), of(1), of(2)};
}

template <class T>
HOST_DEVICE inline Three<T> weights_at(const T& offset) {
  T low = T(0.5) - offset;
  T high = T(0.5) + offset;
  return {T(0.5) * low * low, T(0.75) - offset * offset, T(0.5) * high * high};
}

template <class T>
HOST_DEVICE inline Three<T> slopes_at(const T& offset) {
  return {offset - T(0.5), T(-2) * offset, offset + T(0.5)};
}

/// A value at a particle with its changes along each axis, or the sum and the moments about it.
template <class T>
struct Affine {
  Four<T> value;
  Four<T> x;
  Four<T> y;
  Four<T> z;
};

/// The offset is that of a particle from its nearest node.
template <class T>
HOST_DEVICE inline Four<T> at_node(const Affine<T>& field, const Vec3<T>& offset) {
  return field.value - (field.x * offset.x + field.y * offset.y + field.z * offset.z);
}

/// Calls task(index, weight, value) for the three nodes of a row.
template <class T, class Task>
HOST_DEVICE inline void along(const Three<T>& weights, const Four<T>& middle, const Four<T>& change,
                              const Task& task) {
  task(0, weights.low, middle - change);
  task(1, weights.middle, middle);
  task(2, weights.high, middle + change);
}

/// Adds to each node the field there, times its weight.
template <class T>
HOST_DEVICE inline void spread(const Affine<T>& field, const Vec3<T>& offset, Node<T>* patch) {
  Three<T> ys = weights_at(offset.y);
  Three<T> zs = weights_at(offset.z);
  along(weights_at(offset.x), at_node(field, offset), field.x, [&](int i, T wx, Four<T> plane) {
    along(ys, plane, field.y, [&](int j, T wy, Four<T> row) {
      T weight = wx * wy;
      along(zs, row * weight, field.z * weight, [&](int k, T wz, Four<T> value) {
        Node<T>& node = patch[9 * i + 3 * j + k];
        (Four<T>::read(node) + value * wz).write(node);
      });
    });
  });
}

template <class T>
HOST_DEVICE inline Four<T> weighed(const Three<T>& by, const Four<T>& low, const Four<T>& middle,
                                   const Four<T>& high) {
  return (high * by.high + low * by.low) + middle * by.middle;
}

/// The transpose of spread(). node(k) gives the k-th of the stencil.
template <class T, class NodeAt>
HOST_DEVICE inline Affine<T> collect(const Vec3<T>& offset, const NodeAt& node) {
  Three<T> xs = weights_at(offset.x);
  Three<T> ys = weights_at(offset.y);
  Three<T> zs = weights_at(offset.z);
  auto [a, b, c] = three([&](int i) {
    auto [d, e, f] = three([&](int j) {
      Four<T> low = node(9 * i + 3 * j);
      Four<T> high = node(9 * i + 3 * j + 2);
      return Affine<T>{
          weighed(zs, low, node(9 * i + 3 * j + 1), high), {}, {}, high * zs.high - low * zs.low};
    });
    return Affine<T>{weighed(ys, d.value, e.value, f.value),
                     {},
                     f.value * ys.high - d.value * ys.low,
                     weighed(ys, d.z, e.z, f.z)};
  });
  Four<T> sum = weighed(xs, a.value, b.value, c.value);
  return {sum, (c.value * xs.high - a.value * xs.low) - sum * offset.x,
          weighed(xs, a.y, b.y, c.y) - sum * offset.y, weighed(xs, a.z, b.z, c.z) - sum * offset.z};
}

/// The sum over the nodes of term(i, j, k), each from 0 to 2, times the gradient of their weight.
template <class T, class Term>
HOST_DEVICE inline Vec3<T> sum_by_slopes(const Vec3<T>& offset, const Term& term) {
  Three<T> xs = weights_at(offset.x);
  Three<T> ys = weights_at(offset.y);
  Three<T> zs = weights_at(offset.z);
  auto [a, b, c] = three([&](int i) {
    auto [d, e, f] = three([&](int j) {
      auto [low, middle, high] = three([&](int k) { return term(i, j, k); });
      return Affine<T>{
          weighed(zs, low, middle, high), {}, {}, weighed(slopes_at(offset.z), low, middle, high)};
    });
    return Affine<T>{weighed(ys, d.value, e.value, f.value),
                     {},
                     weighed(slopes_at(offset.y), d.value, e.value, f.value),
                     weighed(ys, d.z, e.z, f.z)};
  });
  return {sum_of(weighed(slopes_at(offset.x), a.value, b.value, c.value)),
          sum_of(weighed(xs, a.y, b.y, c.y)), sum_of(weighed(xs, a.z, b.z, c.z))};
}

}  // namespace lissom::mpm
