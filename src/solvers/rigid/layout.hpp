#pragma once

#include <string>

#include "autodiff/pass.hpp"
#include "autodiff/sequence.hpp"
#include "solvers/rigid/touch.hpp"
#include "solvers/rod/layout.hpp"

namespace lissom::rigid {

using autodiff::Array;
using autodiff::Table;

/// Vertices and sites are culled in bundles of so many in a row.
inline constexpr int bundle_size = 16;

struct BodyRow {
  int is_free;
  int is_sphere;
  /// Its sites, of which the rings come first, and the balls round their bundles.
  int first_site;
  int sites;
  int floor_sites;
  int rings;
  int first_bundle;
  GridRow grid;
};

/// A vertex with the edge that it begins. At the end of a rod that is -1, and `to` lies before it.
struct Beside {
  int to;
  int edge;
};

/// A bundle near a body.
struct Encounter {
  /// The body whose sites they are, or -1 for vertices.
  int owner;
  int first;
  int count;
  int body;
};

/// A probe against a body.
struct ContactRow {
  int owner;
  /// A vertex or a site.
  int item;
  /// See PlaceOnRod. On a body it is 1 for a ring. All but those of slot 0 slide.
  int slot;
  int body;
};

/// The contacts of rods with obstacles come first, then with free bodies, then those of bodies.
struct Counts {
  int encounters;
  int with_obstacles;
  int of_rods;
  int contacts;
  /// Which item of each bundle the search tries afresh.
  int turn;
};

/// Where the bodies of a batch lie in memory. It is all empty without bodies or a floor.
struct Layout {
  /// The number of real bodies, which is also the floor's record if there is one.
  int floor = 0;
  /// The bodies that move: first the driven ones, and then the free.
  Table<> moving;
  int driven = 0;
  bool has_meshes = false;

  Array<BodyRecord> bodies;
  Array<MaterialOf> materials;
  Array<Inertia> inertias;
  Array<Solid> solids;
  Table<BodyRow> rows;
  Array<SiteOf> sites;
  Array<SiteOf> site_bundles;
  Array<SupportOf> supports;

  /// By vertex, and then by edge if there are bodies.
  Array<Skin> skins;
  Table<Beside> beside;
  /// Balls round the vertices and their edges, with the margin of the step.
  Array<SiteOf> rod_bundles;

  /// By vertex: whether any lane is near the floor.
  Table<> on_floor;
  Array<FloorContact> floor_contacts;

  Table<Counts> counts;
  Table<Encounter> encounters;
  /// For each item of each encounter, a bit for each slot that may act in a lane.
  Table<> slots;
  Table<ContactRow> list;
  Array<Probe> probes;
  Array<Contact> contacts;
  /// Of the contacts with obstacles.
  autodiff::Sequence sequence;
};

/// For items that each write a record of their own, but read bodies in common.
HOST_DEVICE inline autodiff::Reading<autodiff::InTurn> reading(int count) {
  return {count, {count}};
}

/// Of a rod where it has a contact.
template <class Pass>
HOST_DEVICE const auto& skin_of(const Pass& pass, const Layout& at, const ContactRow& row) {
  return pass.at(at.skins,
                 row.slot == 0 ? row.item : at.beside.count + pass.at(at.beside, row.item).edge);
}

/// What a layout depends on.
std::string batch_key(const Model& model);

Layout lay_out(const Model& model, const rod::Model& rods, autodiff::Plan& plan);

/// The grids of all meshes, as GridRow places them. A whole batch shares them.
std::vector<float> samples_of(const Model& model);
/// With the copies that the model and the upload hold.
double grid_bytes(const Model& model);

Solid<double> solid_of(const Body& body);

/// Writes the numbers that are neither state nor materials.
void fill(const Layout& layout, const Model& model, autodiff::Image& image);

void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair);
void pair_materials(const Layout& layout, autodiff::Image& image, Materials& materials,
                    autodiff::Pairing& pair);

}  // namespace lissom::rigid
