#pragma once

// A binary tree of boxes round the edges, which finds close pairs whatever their sizes. Its boxes
// have lanes, and it finds the pairs that are close in any lane. The order of its leaves decides
// only how long that takes.

#include "solvers/rod_contact/capsules.hpp"
#include "solvers/rod_contact/closest.hpp"

namespace lissom::rod_contact {

template <class T>
struct Box {
  Vec3<T> low;
  Vec3<T> high;
};

/// Beyond any coordinate or speed, with a square that a float holds.
inline constexpr double vast = 1e15;

template <class T>
HOST_DEVICE inline Box<T> empty_box() {
  return {{T(vast), T(vast), T(vast)}, {T(-vast), T(-vast), T(-vast)}};
}

/// Ignores any NaN in `low` and `high`.
template <class T>
HOST_DEVICE inline void extend(Box<T>& box, const Vec3<T>& low, const Vec3<T>& high) {
  box.low = {min_of(box.low.x, low.x), min_of(box.low.y, low.y), min_of(box.low.z, low.z)};
  box.high = {max_of(box.high.x, high.x), max_of(box.high.y, high.y), max_of(box.high.z, high.z)};
}

/// In any lane.
template <class T>
HOST_DEVICE inline bool meet(const Box<T>& a, const Box<T>& b) {
  const auto widest = [](const Vec3<T>& gap) { return max_of(gap.x, max_of(gap.y, gap.z)); };
  return any_less(max_of(widest(a.low - b.high), widest(b.low - a.high)), T(0));
}

/// A power of two.
inline int leaves_for(int edges) {
  int leaves = 1;
  while (leaves < edges) leaves *= 2;
  return leaves;
}

/// Node 1 is the root, and node k has the children 2k and 2k + 1. Teams are those of a pass.
template <class T>
struct Tree {
  int edges;
  int leaves;
  /// By vertex.
  const Vec3<T>* points;
  /// By edge.
  const Place* places;
  const Capsule<T>* capsules;
  /// By node: its box, and the highest edge in it. A leaf has one edge, or -1.
  Box<T>* boxes;
  int* highest;

  /// Halves each node at the median of the coordinate that spreads most, in whichever lane.
  template <class Team>
  HOST_DEVICE void sort(const Team& team) const {
    team.each(leaves, [&](int k) { highest[leaves + k] = k < edges ? k : -1; });
    for (int size = leaves; size > 2; size /= 2) {
      team.each((edges + size / 2 - 1) / size, [&](int k) {
        const int left = edges - k * size;
        split(highest + leaves + k * size, left < size ? left : size, size / 2);
      });
    }
  }

  /// For finding the pairs whose surfaces are closer than the sum of their margin(edge) [m]. An
  /// edge that has diverged meets none.
  template <class Team, class Margin>
  HOST_DEVICE void fit(const Team& team, const Margin& margin) const {
    team.each(leaves, [&](int k) {
      const int e = highest[leaves + k];
      boxes[leaves + k] = e < 0 ? empty_box<T>() : box_of(e, margin(e));
    });
    for (int count = leaves / 2; count > 0; count /= 2) {
      team.each(count, [&](int k) {
        const int node = count + k;
        const int left = 2 * node;
        boxes[node] = boxes[left];
        extend(boxes[node], boxes[left + 1].low, boxes[left + 1].high);
        highest[node] = highest[left] > highest[left + 1] ? highest[left] : highest[left + 1];
      });
    }
  }

  /// Calls visit(later) for those later edges that are not skipped, in no particular order.
  template <class Margin, class Visit>
  HOST_DEVICE void find(int edge, const Margin& margin, const Visit& visit) const {
    const Place place = places[edge];
    T own = margin(edge);
    Box<T> box = box_of(edge, own);
    for (int node = 1; node > 0;) {
      const int later = highest[node];
      if (later >= place.first_apart && meet(box, boxes[node])) {
        if (node < leaves) {
          node *= 2;
          continue;
        }
        if (!is_too_few_edges_on(place, later) && is_close(edge, later, own + margin(later))) {
          visit(later);
        }
      }
      while (node % 2 == 1) node /= 2;
      if (node > 0) ++node;
    }
  }

 private:
  HOST_DEVICE Box<T> box_of(int edge, const T& margin) const {
    const Vec3<T>& from = points[places[edge].from];
    const Vec3<T>& to = points[places[edge].to];
    Box<T> box{from, from};
    extend(box, to, to);
    T room = capsules[edge].radius + margin;
    T longest = T(200) * capsules[edge].length;
    const auto if_sound = [&](const Vec3<T>& then, const Vec3<T>& otherwise) {
      return if_less(dot(to - from, to - from), longest * longest, then, otherwise);
    };
    return {if_sound(box.low - Vec3<T>{room, room, room}, empty_box<T>().low),
            if_sound(box.high + Vec3<T>{room, room, room}, empty_box<T>().high)};
  }

  HOST_DEVICE bool is_close(int first, int second, const T& margin) const {
    const Place& a = places[first];
    const Place& b = places[second];
    T thickness = capsules[first].radius + capsules[second].radius;
    T limit = thickness + margin;
    if (second < a.rod_end) {
      limit = if_less(spare_arc(capsules[first], capsules[second]), T(0), T(0), limit);
      if (!any_less(T(0), limit)) return false;
    }
    Vec3<T> separation =
        closest_points(points[a.from], points[a.to], points[b.from], points[b.to], thickness)
            .separation;
    return any_less(dot(separation, separation), limit * limit);
  }

  HOST_DEVICE Vec3<T> twice_middle(int edge) const {
    return points[places[edge].from] + points[places[edge].to];
  }

  HOST_DEVICE static auto coordinate(const Vec3<T>& a, int which) {
    const int axis = which % 3;
    if (axis == 0) return Lanes<T>::get(a.x, which / 3);
    return Lanes<T>::get(axis == 1 ? a.y : a.z, which / 3);
  }

  /// Hoare's selection, which also ends among NaNs.
  HOST_DEVICE void split(int* items, int count, int half) const {
    Box<T> box = empty_box<T>();
    for (int k = 0; k < count; ++k) extend(box, twice_middle(items[k]), twice_middle(items[k]));
    Vec3<T> spread = box.high - box.low;
    int widest = 0;
    for (int which = 1; which < 3 * Lanes<T>::width; ++which) {
      if (coordinate(spread, which) > coordinate(spread, widest)) widest = which;
    }
    const auto key = [&](int k) { return coordinate(twice_middle(items[k]), widest); };
    for (int low = 0, high = count - 1; low < high;) {
      const auto pivot = key(half);
      int up = low;
      int down = high;
      while (up <= down) {
        while (key(up) < pivot) ++up;
        while (pivot < key(down)) --down;
        if (up > down) break;
        const int item = items[up];
        items[up++] = items[down];
        items[down--] = item;
      }
      if (down < half) low = up;
      if (half < up) high = down;
    }
  }
};

}  // namespace lissom::rod_contact
