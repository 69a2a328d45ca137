#include "solvers/vortex/tree/interact.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "math/pack.hpp"

namespace lissom::vortex::tree {
namespace {

/// The points of one task share the rounding of each segment.
constexpr int points_per_task = 64;
constexpr Index rounded_at_once = 64;

template <class T>
using Column = std::array<T, points_per_task>;

template <class T>
Vec3<Pack<T>> pack_at(const Vec3<Column<T>>& values, int first) {
  const auto load = [first](const Column<T>& column) {
    typename Pack<T>::Lanes lanes;
    std::memcpy(lanes.data(), &column[first], sizeof(lanes));
    return Pack<T>(lanes);
  };
  return {load(values.x), load(values.y), load(values.z)};
}

template <class T>
void put_at(Vec3<Column<T>>& values, int first, const Vec3<Pack<T>>& pack) {
  const auto store = [first](Column<T>& column, const typename Pack<T>::Lanes& lanes) {
    std::memcpy(&column[first], lanes.data(), sizeof(lanes));
  };
  store(values.x, pack.x.lanes());
  store(values.y, pack.y.lanes());
  store(values.z, pack.z.lanes());
}

/// Some points of one target cell, over SIMD lanes. Lanes past the last point repeat it.
template <class Real, class Work>
class Task {
  static constexpr int width = Pack<Work>::width;

 public:
  Task(const Interact<Real, Work, Host>& interact, const Cell<Real>& cell, Index first, int count)
      : interact_(interact),
        origin_(interact.origin(cell)),
        lanes_((count + width - 1) / width * width) {
    for (int i = 0; i < lanes_; ++i) {
      const Vec3<Real> point = interact.point(cell, first + std::min(i, count - 1));
      points_.x[i] = point.x;
      points_.y[i] = point.y;
      points_.z[i] = point.z;
    }
  }

  void add_segments(Index cell) {
    for (int i = 0; i < lanes_; i += Pack<Real>::width) {
      put_at(totals_, i,
             pack_at(totals_, i) + interact_.segments_velocity(cell, origin_, pack_at(points_, i)));
    }
  }

  void add_rounded(Index cell) {
    const Cell<Real> source = interact_.source_cells[cell];
    const Work core = interact_.scaled_core(source);
    show_to(source);
    for (Index first = source.items.first; first < source.items.last; first += rounded_at_once) {
      const Index count = std::min(source.items.last - first, rounded_at_once);
      for (Index j = 0; j < count; ++j) {
        rounded_[j] = interact_.rounded(source, interact_.sources[first + j]);
      }
      for (int i = 0; i < lanes_; i += width) {
        const Vec3<Pack<Work>> target = pack_at(seen_, i);
        Vec3<Pack<Work>> sum = first > source.items.first ? pack_at(sums_, i) : Vec3<Pack<Work>>{};
        for (Index j = 0; j < count; ++j) sum = add_segment(sum, rounded_[j], target, core);
        put_at(sums_, i, sum);
      }
    }
    add_sums_from(source);
  }

  void add_proxies(Index cell) {
    const Cell<Real> source = interact_.source_cells[cell];
    show_to(source);
    for (int i = 0; i < lanes_; i += width) {
      put_at(sums_, i, interact_.proxies_velocity(cell, pack_at(seen_, i)));
    }
    add_sums_from(source);
  }

  Vec3<Real> total(int i) const { return {totals_.x[i], totals_.y[i], totals_.z[i]}; }

 private:
  void show_to(const Cell<Real>& source) {
    const Vec3<Real> shift = origin_ - source.center;
#pragma omp simd
    for (int i = 0; i < lanes_; ++i) {
      seen_.x[i] = interact_.seen_by(source, shift.x, points_.x[i]);
      seen_.y[i] = interact_.seen_by(source, shift.y, points_.y[i]);
      seen_.z[i] = interact_.seen_by(source, shift.z, points_.z[i]);
    }
  }

  void add_sums_from(const Cell<Real>& source) {
#pragma omp simd
    for (int i = 0; i < lanes_; ++i) {
      totals_.x[i] += interact_.unscaled(source, sums_.x[i]);
      totals_.y[i] += interact_.unscaled(source, sums_.y[i]);
      totals_.z[i] += interact_.unscaled(source, sums_.z[i]);
    }
  }

  const Interact<Real, Work, Host>& interact_;
  Vec3<Real> origin_;
  int lanes_;
  Vec3<Column<Real>> points_;
  Vec3<Column<Real>> totals_;

  // Of the present source cell, in its own units.
  Vec3<Column<Work>> seen_;
  Vec3<Column<Work>> sums_;
  std::array<Source<Work>, rounded_at_once> rounded_;
};

template <class Real, class Work>
[[gnu::flatten]] void run_task(const Interact<Real, Work, Host>& interact, Index number,
                               Index first) {
  const Cell<Real>& cell = interact.target_cells[number];
  const auto count =
      static_cast<int>(std::min<Index>(interact.points(cell) - first, points_per_task));
  if (count <= 0) return;
  Task<Real, Work> task(interact, cell, first, count);
  const Range list = interact.lists[number];
  for (Index e = list.first; e < list.last; ++e) {
    const Entry entry = interact.entries[e];
    if (entry.action() == interact.by_segments()) task.add_segments(entry.cell());
    if (entry.action() == interact.by_rounded()) task.add_rounded(entry.cell());
    if (entry.action() == interact.by_proxies()) task.add_proxies(entry.cell());
  }
  for (int i = 0; i < count; ++i) interact.store(number, first + i, task.total(i));
}

}  // namespace

template <class Real, class Work>
void evaluate(Host host, const Interact<Real, Work, Host>& interact) {
  const Index groups = (interact.slots + points_per_task - 1) / points_per_task;
  for_each_task(host, interact.cells() * groups, [&](Index task) {
    run_task(interact, interact.first_cell + task / groups, task % groups * points_per_task);
  });
}

template void evaluate(Host, const Interact<float, float, Host>&);
template void evaluate(Host, const Interact<double, float, Host>&);
template void evaluate(Host, const Interact<double, double, Host>&);

}  // namespace lissom::vortex::tree
