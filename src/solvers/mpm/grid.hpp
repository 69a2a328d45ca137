#pragma once

// The sparse grid: which cells and nodes exist, and which particles each cell holds. From one step
// to the next only the few particles that change cells are dealt with, by one thread.

#include <cmath>

#include "solvers/mpm/layout.hpp"

namespace lissom::mpm {

/// Even a NaN has one.
template <class T>
HOST_DEVICE inline Key key_of(const Vec3<T>& position, const Spacing<T>& spacing) {
  using Real = typename Lanes<T>::Real;
  const Real inverse = Lanes<T>::get(spacing.inverse, 0);
  const auto nearest = [&](const T& coordinate) {
    const Real cells = Lanes<T>::get(coordinate, 0) * inverse;
    return static_cast<int>(
        std::rint(min_of(max_of(Real(-farthest_cell), cells), Real(farthest_cell))));
  };
  return {nearest(position.x), nearest(position.y), nearest(position.z)};
}

HOST_DEVICE inline bool overlap(const KeyBox& a, const KeyBox& b) {
  return ((b.high.x - a.low.x) | (b.high.y - a.low.y) | (b.high.z - a.low.z) |
          (a.high.x - b.low.x) | (a.high.y - b.low.y) | (a.high.z - b.low.z)) >= 0;
}

/// Calls task(p) for the particles of a cell, from the lowest.
template <class Pass, class Task>
HOST_DEVICE inline void for_particles_in(const Pass& pass, const Grid& grid, int cell,
                                         const Task& task) {
  for (int link = pass.at(grid.cells, cell).head; link != 0; link = pass.at(grid.next, link - 1)) {
#ifdef __CUDA_ARCH__
    // Or the compiler would keep the cell's 27 nodes in registers, and spill them.
    asm volatile("" ::: "memory");
#endif
    task(link - 1);
  }
}

/// Changes the grid. Whatever does not fit is numbered 0.
template <class Pass>
class GridEditor {
 public:
  HOST_DEVICE GridEditor(const Pass& pass, const Grid& grid) : pass_(pass), grid_(grid) {}

  HOST_DEVICE void clear() const {
    census() = {};
    for (int k = 0; k < grid_.slots.count; ++k) pass_.at(grid_.slots, k) = 0;
    for (int p = 0; p < grid_.cell_of.count; ++p) pass_.at(grid_.cell_of, p) = 0;
  }

  /// Whether there was room.
  HOST_DEVICE bool move(int particle, const Key& key) const {
    int& cell = pass_.at(grid_.cell_of, particle);
    if (cell != 0) {
      *link_to(particle, cell) = pass_.at(grid_.next, particle);
      if (pass_.at(grid_.cells, cell).head == 0) ++census().empty_cells;
    }
    cell = cell_at(key);
    if (cell == 0) return false;
    if (pass_.at(grid_.cells, cell).head == 0) --census().empty_cells;
    int* const link = link_to(particle, cell);
    pass_.at(grid_.next, particle) = *link;
    *link = particle + 1;
    return true;
  }

 private:
  HOST_DEVICE Census& census() const { return pass_.at(grid_.census, 0); }

  /// The link that names the particle, or should.
  HOST_DEVICE int* link_to(int particle, int cell) const {
    int* link = &pass_.at(grid_.cells, cell).head;
    while (*link != 0 && *link <= particle) link = &pass_.at(grid_.next, *link - 1);
    return link;
  }

  HOST_DEVICE int node_at(const Key& key) const {
    unsigned hash = static_cast<unsigned>(key.x) * 0x9e3779b1U +
                    static_cast<unsigned>(key.y) * 0x85ebca77U +
                    static_cast<unsigned>(key.z) * 0xc2b2ae3dU;
    for (hash ^= hash >> 15U;; ++hash) {
      const unsigned last = grid_.slots.count - 1;
      int& node = pass_.at(grid_.slots, static_cast<int>(hash & last));
      if (node != 0 && pass_.at(grid_.nodes, node).key == key) return node;
      if (node != 0) continue;
      if (census().nodes + 1 == grid_.nodes.count) return 0;
      node = ++census().nodes;
      pass_.at(grid_.nodes, node) = {key, 0};
      for (int k = 0; k < stencil_nodes; ++k) {
        pass_.at(grid_.patches_of_node, stencil_nodes * node + k) = 0;
      }
      return node;
    }
  }

  HOST_DEVICE int cell_at(const Key& key) const {
    const int center = node_at(key);
    if (center == 0) return 0;
    int& found = pass_.at(grid_.nodes, center).cell;
    const int cell = census().cells + 1;
    if (found != 0 || cell == grid_.cells.count) return found;
    for (int k = 0; k < stencil_nodes; ++k) {
      const int node = node_at(key + Key{k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1});
      if (node == 0) return 0;
      pass_.at(grid_.nodes_of_cell, stencil_nodes * cell + k) = node;
      pass_.at(grid_.patches_of_node, stencil_nodes * node + k) = stencil_nodes * cell + k;
    }
    pass_.at(grid_.cells, cell) = {key, 0};
    const auto least = [](int a, int b) { return a < b ? a : b; };
    const auto most = [](int a, int b) { return a < b ? b : a; };
    const auto [low, high] = cell == 1 ? KeyBox{key, key} : census().bounds;
    census().bounds = {{least(low.x, key.x), least(low.y, key.y), least(low.z, key.z)},
                       {most(high.x, key.x), most(high.y, key.y), most(high.z, key.z)}};
    ++census().empty_cells;
    return found = census().cells = cell;
  }

  const Pass& pass_;
  const Grid& grid_;
};

/// Puts each particle in the cell that its position is in, in either direction of a pass. The grid
/// is built afresh when it is full, or a fifth of its cells are empty.
template <class Pass>
HOST_DEVICE void locate(const Pass& pass, const Layout& at) {
  const Grid& grid = at.grid;
  const auto key = [&](int p) {
    return key_of(pass.at(at.particles, p).position, pass.at(at.spacing, 0));
  };
  pass.team().each(grid.moved.count, [&](int chunk) {
    unsigned moved = 0;
    for (int k = 0, p = chunk * chunk_size; k < chunk_size && p < at.particles.count; ++k, ++p) {
      const int cell = pass.at(grid.cell_of, p);
      if (cell == 0 || !(pass.at(grid.cells, cell).key == key(p))) moved |= 1U << k;
    }
    pass.at(grid.moved, chunk) = static_cast<int>(moved);
  });
  pass.team().alone([&] {
    const GridEditor<Pass> editor(pass, grid);
    // From the highest, each goes to the head of a new list.
    const auto move = [&](bool all) {
      for (int chunk = grid.moved.count - 1; chunk >= 0; --chunk) {
        const unsigned moved = all ? ~0U : pass.at(grid.moved, chunk);
        for (int k = chunk_size - 1; moved != 0 && k >= 0; --k) {
          const int p = chunk * chunk_size + k;
          const bool moves = (moved >> k & 1U) != 0 && p < at.particles.count;
          if (moves && !editor.move(p, key(p))) return false;
        }
      }
      return true;
    };
    const Census& census = pass.at(grid.census, 0);
    for (int attempt = 0; attempt < 2; ++attempt) {
      if (move(attempt > 0) && census.empty_cells <= census.cells / 5 + 8) return;
      editor.clear();
    }
    pass.run_out_of_room();
  });
}

}  // namespace lissom::mpm
