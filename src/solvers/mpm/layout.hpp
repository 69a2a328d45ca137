#pragma once

#include <string>

#include "autodiff/plan.hpp"
#include "solvers/mpm/records.hpp"

namespace lissom::mpm {

using autodiff::Array;
using autodiff::Table;

/// A particle meets the node nearest to it and those around, with z running fastest.
inline constexpr int stencil_nodes = 27;
/// One thread looks through so many particles in a row.
inline constexpr int chunk_size = 32;

/// A node's position, in cells.
using Key = Vec3<int>;

/// From `low` to `high`, both included.
struct KeyBox {
  Key low;
  Key high;
};

struct BodyRow {
  int first;
  int particles;
  int law;
};

/// The space that is nearest to one node.
struct CellRow {
  Key key;
  /// One more than its first particle, or zero. Each names the next higher one in the same way.
  int head;
};

struct NodeRow {
  Key key;
  /// The cell around it, or zero.
  int cell;
};

struct Census {
  int cells;
  int empty_cells;
  int nodes;
  /// Holds all cells.
  KeyBox bounds;
};

/// Cells and nodes are numbered from 1, as particles happen to need them. No result depends on
/// those numbers, so the grid is no part of the state.
struct Grid {
  Table<Census> census;
  Table<CellRow> cells;
  Table<NodeRow> nodes;
  /// An open hash table of nodes, whose size is a power of two.
  Table<> slots;
  /// For each cell its stencil's nodes, and for each node its places in `patches`.
  Table<> nodes_of_cell;
  Table<> patches_of_node;
  /// By particle.
  Table<> cell_of;
  Table<> next;
  /// By chunk: a bit for each particle that has left its cell.
  Table<> moved;

  /// What each cell gives to its stencil. That of cell 0 stays zero.
  Array<Node> patches;
  Array<Node> values;
};

/// A particle, and an edge or a rigid body.
struct Touch {
  int particle;
  int thing;
};

struct NearThing {
  /// The cells whose particles may touch it.
  KeyBox box;
  int thing;
};

/// From `first` up to `end`.
struct Range {
  int first;
  int end;
};

/// The contacts with one sort of thing, in the order of particles and then things.
struct Contacts {
  Table<Touch> list;
  Table<> count;
  /// The things near the grid, and by cell which of those may be near it.
  Table<NearThing> near;
  Table<> near_count;
  Table<Range> near_cell;
  /// By chunk, its part of the list.
  Table<Range> parts;
};

/// Where the material points of a case lie in memory. All is empty without any.
struct Layout {
  Array<Spacing> spacing;
  Array<ParticleOf> particles;
  Array<Matter> matter;
  /// By body.
  Array<MaterialOf> materials;
  Array<Given> volumes;
  Table<BodyRow> bodies;

  Grid grid;
  Contacts with_edges;
  Contacts with_solids;
};

/// `solids` counts rigid bodies and the floor.
Layout lay_out(const Model& model, int edges, int solids, autodiff::Plan& plan);

/// Writes the numbers that are neither state nor materials.
void fill(const Layout& layout, const Model& model, autodiff::Image& image);

void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair);
void pair_materials(const Layout& layout, autodiff::Image& image, std::vector<Material>& materials,
                    autodiff::Pairing& pair);

/// Models with equal keys have one layout.
std::string batch_key(const Model& model);

}  // namespace lissom::mpm
