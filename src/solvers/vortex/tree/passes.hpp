#pragma once

#include "exec/loops.hpp"
#include "solvers/vortex/tree/build.hpp"
#include "solvers/vortex/tree/plan.hpp"
#include "solvers/vortex/tree/proxies.hpp"

namespace lissom::vortex::tree {

/// The values at the proxies, and the passes that carry them through the trees.
template <class Real, class Work, class Space>
class Passes {
 public:
  using Grids = Span<Vec3<Work>, Space>;

  explicit Passes(Space space) : space_(space) {}

  /// Gives the source cells of `layout` their strengths, and makes room for the velocities of
  /// `target_cells`.
  void go_up(const Plan& plan, const Tree<Source<Real>, Real, Space>& tree, const Layout& layout,
             Real core, Index target_cells) {
    basis_ = tables_.of_order(plan.order);
    const Index leaves = layout.leaves();
    strengths_.renew(layout.cells() * basis_.proxies());
    velocities_.renew(target_cells * basis_.proxies());
    make_transfers(tree.cells().subspan(0, layout.cells()));
    const Grids moments = second_.renew(leaves * basis_.proxies());
    for_each_task(space_, leaves * basis_.order,
                  TakeMoments<Real, Work, Space>{basis_, static_cast<Real>(plan.opening), core,
                                                 static_cast<Real>(plan.quadrature_error),
                                                 tree.cells().subspan(leaves, leaves), tree.items(),
                                                 moments});
    transfer({.matrices = basis_.cardinals,
              .from = moments,
              .to = grids(strengths_, {leaves, 2 * leaves})});
    for (Index first = leaves; first > 1; first /= 2) {
      transfer({.matrices = transfers_from(first),
                .matrix_step = transfer_size(),
                .fan_in = 2,
                .from = grids(strengths_, {first, 2 * first}),
                .to = grids(strengths_, {first / 2, first})});
    }
  }

  /// Adds the velocities at the proxies of `layout` to those of a share of the sorted targets.
  void go_down(const Tree<Vec3<Real>, Real, Space>& tree, const Layout& layout, Range share,
               Span<Vec3<Real>, Space> velocities) {
    if (share.size() == 0) return;
    const auto cells_at = [&](int level) {
      return Range{layout.cell_of(share.first, level), layout.cell_of(share.last - 1, level) + 1};
    };
    make_transfers(tree.cells().subspan(0, layout.cells()));
    for (int level = 0; level < layout.depth; ++level) {
      const Range parents = cells_at(level);
      transfer({.matrices = transfers_from(2 * parents.first),
                .matrix_step = transfer_size(),
                .transposed = true,
                .fan_out = 2,
                .adds = true,
                .from = grids(velocities_, parents),
                .to = grids(velocities_, {2 * parents.first, 2 * parents.last})});
    }
    const Grids leaves = grids(velocities_, cells_at(layout.depth));
    transfer({.matrices = basis_.cardinals, .transposed = true, .from = leaves, .to = leaves});
    for_each(space_, share.size(),
             AddSeries<Real, Work, Space>{basis_.order, layout, share.first, tree.cells(),
                                          tree.items(), leaves, velocities});
  }

  const Basis<Work, Space>& basis() const { return basis_; }
  /// These two are by cell, then by proxy.
  Grids strengths() { return strengths_.span(); }
  Grids velocities() { return velocities_.span(); }

 private:
  Grids grids(Buffer<Vec3<Work>, Space>& all, Range cells) const {
    return all.span().subspan(cells.first * basis_.proxies(), cells.size() * basis_.proxies());
  }

  Index transfer_size() const { return 3 * basis_.order * basis_.order; }

  Span<const Work, Space> transfers_from(Index cell) const {
    return transfers_.span().subspan(cell * transfer_size(), transfers_.size());
  }

  void make_transfers(Span<const Cell<Real>, Space> cells) {
    for_each(space_, 3 * (cells.size() - 2),
             MakeTransfer<Real, Work, Space>{basis_, cells,
                                             transfers_.renew(cells.size() * transfer_size())});
  }

  /// Runs `whole` along each axis in turn. It may start from second_, or end where it starts.
  void transfer(const Sweep<Work, Space>& whole) {
    const Index values = whole.from.size() * whole.fan_out;
    const Grids first = first_.renew(values);
    const Grids second = second_.renew(values);
    for (int axis = 0; axis < 3; ++axis) {
      Sweep<Work, Space> sweep = whole;
      sweep.order = basis_.order;
      sweep.axis = axis;
      sweep.matrices = whole.matrices.subspan(axis * whole.matrix_step / 3, whole.matrices.size());
      if (axis > 0) {
        sweep.from = axis == 1 ? first : second;
        sweep.fan_out = 1;
      }
      if (axis < 2) {
        sweep.to = axis == 0 ? first : second;
        sweep.fan_in = 1;
        sweep.adds = false;
      }
      for_each(space_, sweep.to.size() / (basis_.order * basis_.order), sweep);
    }
  }

  Space space_;
  BasisTables<Work, Space> tables_;
  Basis<Work, Space> basis_;
  Buffer<Vec3<Work>, Space> strengths_;
  Buffer<Vec3<Work>, Space> velocities_;

  // Scratch.
  Buffer<Work, Space> transfers_;
  Buffer<Vec3<Work>, Space> first_;
  Buffer<Vec3<Work>, Space> second_;
};

}  // namespace lissom::vortex::tree
