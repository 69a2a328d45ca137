#pragma once

// The pairs of edges that may come near before anything has moved by more than the skin. No result
// depends on when they were listed, so a reverse pass has no use for them.

#include "solvers/rod_contact/layout.hpp"

namespace lissom::rod_contact {

/// How far beyond its surface an edge looks for contacts [m]. The limit keeps a case that blows up
/// from filling the lists.
template <class T>
HOST_DEVICE inline T reach_of(const Capsule<T>& capsule, const T& travel) {
  return fma(T(0.02), capsule.radius,
             min_of(T(0.5) * travel, T(2) * (capsule.length + capsule.radius)));
}

template <class T>
HOST_DEVICE inline T diagonal_of(const Box<T>& box) {
  Vec3<T> sides = box.high - box.low;
  return norm(Vec3<T>{max_of(T(0), sides.x), max_of(T(0), sides.y), max_of(T(0), sides.z)});
}

/// Sets the outlook, and whether the candidates are out of date.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void look_ahead(Pass& pass, const rod::Layout& rods, const Layout& at,
                            const Clock<T>& clock) {
  const int runs = at.spans.count / 2;
  pass.forward_each(runs, [&](int run) {
    const Vec3<T> rest{T(0), T(0), T(0)};
    Box<T> velocities{rest, rest};
    Box<T> shifts = empty_box<T>();
    const int end = run + 1 < runs ? (run + 1) * at.run_length : rods.vertices.count;
    for (int v = run * at.run_length; v < end; ++v) {
      const rod::VertexRecord<T>& vertex = pass.at(rods.vertices, v);
      Vec3<T> shift = vertex.position - pass.at(at.anchors, v);
      extend(velocities, vertex.velocity, vertex.velocity);
      extend(shifts, shift, shift);
    }
    pass.at(at.spans, run) = velocities;
    pass.at(at.spans, runs + run) = shifts;
  });
  pass.forward_alone([&] {
    const auto spread = [&](int first) {
      Box<T> all = empty_box<T>();
      for (int k = first; k < first + runs; ++k) {
        extend(all, pass.at(at.spans, k).low, pass.at(at.spans, k).high);
      }
      return diagonal_of(all);
    };
    const Tuning<T>& tuning = pass.at(at.tuning, 0);
    T travel = frozen(clock.dt * spread(0));
    T eased = frozen(pass.at(at.age, 0).value) * tuning.inverse_easing_time;
    pass.at(at.outlook, 0) = {travel, max_of(T(0), T(1) - eased)};

    T& allowed = pass.at(at.allowed_travel, 0).value;
    Counts& counts = pass.at(at.counts, 0);
    counts.is_due = counts.listings == 0 ||
                    any_less(tuning.skin, spread(runs) + max_of(T(0), travel - allowed)) ||
                    any_less(fma(T(8), travel, tuning.skin), allowed);
    if (counts.is_due != 0) allowed = T(2) * travel;
  });
}

/// Shell's sort of pairs that have one first edge.
HOST_DEVICE inline void sort_by_second(Pair* pairs, int count) {
  for (int gap = count; gap > 1;) {
    gap = (gap + 1) / 3;
    for (int k = gap; k < count; ++k) {
      const int second = pairs[k].second;
      int to = k;
      for (; to >= gap && pairs[to - gap].second > second; to -= gap) pairs[to] = pairs[to - gap];
      pairs[to].second = second;
    }
  }
}

/// In the order of (first mod 4, second mod 4, first, second), in which the contacts along two rods
/// form short chains of dependence. Each edge counts its pairs, and then writes them.
template <class Pass, class T = typename Pass::T>
HOST_DEVICE void list_candidates(Pass& pass, const rod::Layout& rods, const Layout& at) {
  constexpr int listings_per_sort = 32;
  const auto& team = pass.team();
  const Tree<T> tree{rods.real_edges,        at.boxes.count / 2,       &pass.at(at.anchors, 0),
                     &pass.at(at.places, 0), &pass.at(at.capsules, 0), &pass.at(at.boxes, 0),
                     &pass.at(at.highest, 0)};
  Counts& counts = pass.at(at.counts, 0);
  team.each(rods.vertices.count, [&](int v) {
    // No displacement from a NaN would ever call for new candidates.
    const Vec3<T>& position = pass.at(rods.vertices, v).position;
    T away = T(v % 2 == 0 ? vast : -vast);
    pass.at(at.anchors, v) =
        if_less(dot(position, position), T(vast * vast), position, Vec3<T>{away, away, away});
  });
  const auto margin = [&](int e) {
    // The hundredth covers rounding, and the error of closest_points().
    const Capsule<T>& capsule = pass.at(at.capsules, e);
    return reach_of(capsule, pass.at(at.allowed_travel, 0).value) +
           fma(T(0.51), pass.at(at.tuning, 0).skin, T(0.01) * capsule.radius);
  };
  if (counts.listings % listings_per_sort == 0) tree.sort(team);
  tree.fit(team, margin);

  Bucket* const buckets = &pass.at(at.buckets, 0);
  const int quarter = at.buckets.count / 16;
  const auto bucket = [=](int first, int second) -> Bucket& {
    return buckets[(first % 4 * 4 + second % 4) * quarter + first / 4];
  };
  team.each(at.buckets.count, [=](int k) { buckets[k] = {0, 0}; });
  team.each(tree.edges, [&](int first) {
    tree.find(first, margin, [&](int second) { ++bucket(first, second).size; });
  });
  team.alone([&] {
    long total = 0;
    for (int k = 0; k < at.buckets.count; ++k) {
      buckets[k].next = static_cast<int>(total);
      total += buckets[k].size;
    }
    counts.listings = counts.listings % listings_per_sort + 1;
    counts.candidates = total > at.candidates.count ? 0 : static_cast<int>(total);
    if (total > at.candidates.count) pass.run_out_of_room();
  });

  Pair* const candidates = &pass.at(at.candidates, 0);
  team.each(counts.candidates == 0 ? 0 : tree.edges, [&](int first) {
    int found = 0;
    for (int k = 0; k < 4; ++k) found += bucket(first, k).size;
    if (found == 0) return;
    tree.find(first, margin,
              [&](int second) { candidates[bucket(first, second).next++] = {first, second}; });
    for (int k = 0; k < 4; ++k) {
      const auto [size, end] = bucket(first, k);
      sort_by_second(candidates + end - size, size);
    }
  });
}

}  // namespace lissom::rod_contact
