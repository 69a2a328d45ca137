#include "solvers/vortex/tree/interact.hpp"

#include <algorithm>
#include <array>

#include "math/pack.hpp"

namespace lissom::vortex::tree {
namespace {

/// The points of one task: a pack of the proxies' precision, or one or two of the segments'.
template <class Real, class Work>
using Group = Vec3<std::array<Real, Pack<Work>::width>>;

template <class Real, std::size_t Size>
Pack<Real> pack_at(const std::array<Real, Size>& values, int first) {
  typename Pack<Real>::Lanes lanes;
  std::copy_n(values.begin() + first, lanes.size(), lanes.begin());
  return Pack<Real>(lanes);
}

template <class Real, class Work>
void add_segments(const Interact<Real, Work, Host>& interact, Index cell, const Vec3<Real>& origin,
                  const Group<Real, Work>& points, Group<Real, Work>& totals) {
  for (int first = 0; first < Pack<Work>::width; first += Pack<Real>::width) {
    const Vec3<Pack<Real>> offset{pack_at(points.x, first), pack_at(points.y, first),
                                  pack_at(points.z, first)};
    const Vec3<Pack<Real>> sum = interact.segments_velocity(cell, origin, offset);
    const auto add = [first](auto& total, const Pack<Real>& part) {
      std::ranges::copy((pack_at(total, first) + part).lanes(), total.begin() + first);
    };
    add(totals.x, sum.x);
    add(totals.y, sum.y);
    add(totals.z, sum.z);
  }
}

template <class Real, class Work>
void add_proxies(const Interact<Real, Work, Host>& interact, Index cell, const Vec3<Real>& origin,
                 const Group<Real, Work>& points, Group<Real, Work>& totals) {
  const Cell<Real> source = interact.source_cells[cell];
  const auto see = [&](Real shift, const auto& offsets) {
    typename Pack<Work>::Lanes lanes;
#pragma omp simd
    for (int i = 0; i < Pack<Work>::width; ++i) {
      lanes[i] = interact.seen_by(source, shift, offsets[i]);
    }
    return Pack<Work>(lanes);
  };
  const auto add = [&](auto& total, const Pack<Work>& part) {
    const typename Pack<Work>::Lanes lanes = part.lanes();
#pragma omp simd
    for (int i = 0; i < Pack<Work>::width; ++i) total[i] += interact.unscaled(source, lanes[i]);
  };
  const Vec3<Real> shift = origin - source.center;
  const Vec3<Pack<Work>> sum = interact.proxies_velocity(
      cell,
      Vec3<Pack<Work>>{see(shift.x, points.x), see(shift.y, points.y), see(shift.z, points.z)});
  add(totals.x, sum.x);
  add(totals.y, sum.y);
  add(totals.z, sum.z);
}

/// Lanes past the cell's last point repeat it.
template <class Real, class Work, bool OnProxies>
[[gnu::flatten]] void run_task(Interact<Real, Work, Host> interact, Index number, Index first) {
  interact.on_proxies = OnProxies;
  const Cell<Real>& cell = interact.target_cells[number];
  const Index count = std::min<Index>(interact.points(cell) - first, Pack<Work>::width);
  if (count <= 0) return;
  Group<Real, Work> points;
  for (Index i = 0; i < Pack<Work>::width; ++i) {
    const Vec3<Real> point = interact.point(cell, first + std::min(i, count - 1));
    points.x[i] = point.x;
    points.y[i] = point.y;
    points.z[i] = point.z;
  }
  const Vec3<Real> origin = interact.origin(cell);
  Group<Real, Work> totals;
  const Range list = interact.lists[number];
  for (Index e = list.first; e < list.last; ++e) {
    const Entry entry = interact.entries[e];
    if (entry.action() == interact.by_segments()) {
      add_segments(interact, entry.cell(), origin, points, totals);
    } else if (entry.action() == interact.by_proxies()) {
      add_proxies(interact, entry.cell(), origin, points, totals);
    }
  }
  for (Index i = 0; i < count; ++i) {
    interact.store(number, first + i, {totals.x[i], totals.y[i], totals.z[i]});
  }
}

}  // namespace

template <class Real, class Work>
void evaluate(Host host, const Interact<Real, Work, Host>& interact) {
  constexpr Index width = Pack<Work>::width;
  const Index groups = (interact.slots + width - 1) / width;
  const auto run = interact.on_proxies ? run_task<Real, Work, true> : run_task<Real, Work, false>;
  for_each_task(host, interact.cells() * groups, [&](Index task) {
    run(interact, interact.first_cell + task / groups, task % groups * width);
  });
}

template void evaluate(Host, const Interact<float, float, Host>&);
template void evaluate(Host, const Interact<double, float, Host>&);
template void evaluate(Host, const Interact<double, double, Host>&);

}  // namespace lissom::vortex::tree
