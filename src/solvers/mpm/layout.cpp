#include "solvers/mpm/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace lissom::mpm {
namespace {

long chunks_of(long particles) { return (particles + chunk_size - 1) / chunk_size; }

/// A compact body needs about two thirds of the first room, and spray up to a cell a particle.
Grid lay_out_grid(long particles, autodiff::Plan& plan) {
  const long cells = 1 + std::min(particles, plan.room() * (particles / 4 + 32));
  const long nodes = 1 + std::min(stencil_nodes * particles, plan.room() * (particles / 2 + 256));
  return {.census = plan.table<Census>(1),
          .cells = plan.table<CellRow>(cells),
          .nodes = plan.table<NodeRow>(nodes),
          .slots = plan.table(static_cast<long>(std::bit_ceil(2UL * nodes))),
          .nodes_of_cell = plan.table(stencil_nodes * cells),
          .patches_of_node = plan.table(stencil_nodes * nodes),
          .cell_of = plan.table(particles),
          .next = plan.table(particles),
          .moved = plan.table(chunks_of(particles)),
          .patches = plan.scratch<Node>(stencil_nodes * cells),
          .values = plan.scratch<Node>(nodes)};
}

Contacts lay_out_contacts(const Grid& grid, long things, autodiff::Plan& plan) {
  if (things == 0) return {};
  const long particles = grid.cell_of.count;
  return {.list = plan.table<Touch>(plan.room() * (particles + 64)),
          .count = plan.table(1),
          .near = plan.table<NearThing>(things),
          .near_count = plan.table(1),
          .near_cell = plan.table<Range>(grid.cells.count),
          .parts = plan.table<Range>(chunks_of(particles))};
}

}  // namespace

Layout lay_out(const Model& model, int edges, int solids, autodiff::Plan& plan) {
  if (model.bodies.empty()) return {};
  std::vector<BodyRow> bodies;
  bodies.reserve(model.bodies.size());
  for (const Body& body : model.bodies) {
    bodies.push_back({body.first, body.particles, static_cast<int>(body.law)});
  }
  Layout layout;
  layout.spacing = plan.array<Spacing>(1);
  layout.particles = plan.array<ParticleOf>(model.particles());
  layout.matter = plan.array<Matter>(model.particles());
  layout.materials = plan.array<MaterialOf>(std::ssize(bodies));
  layout.volumes = plan.array<Given>(std::ssize(bodies));
  layout.bodies = plan.table(bodies);
  layout.grid = lay_out_grid(model.particles(), plan);
  layout.with_edges = lay_out_contacts(layout.grid, edges, plan);
  layout.with_solids = lay_out_contacts(layout.grid, solids, plan);
  return layout;
}

void fill(const Layout& layout, const Model& model, autodiff::Image& image) {
  if (model.bodies.empty()) return;
  image.at(layout.spacing, 0) = {model.cell, 1 / model.cell};
  for (int b = 0; b < layout.volumes.count; ++b) {
    image.at(layout.volumes, b) = {model.bodies[b].volume};
  }
  for (int p = 0; p < layout.matter.count; ++p) image.at(layout.matter, p).radius = model.radii[p];
}

void pair_state(const Layout& layout, autodiff::Image& image, State& state,
                autodiff::Pairing& pair) {
  for (int p = 0; p < layout.particles.count; ++p) {
    pair(image.at(layout.particles, p), state.particles.at(p));
  }
}

void pair_materials(const Layout& layout, autodiff::Image& image, std::vector<Material>& materials,
                    autodiff::Pairing& pair) {
  for (int b = 0; b < layout.materials.count; ++b) {
    pair(image.at(layout.materials, b), materials.at(b));
  }
}

std::string batch_key(const Model& model) {
  std::string key;
  for (const Body& body : model.bodies) {
    key += fmt::format(" m{} {}", body.particles, static_cast<int>(body.law));
  }
  return key;
}

}  // namespace lissom::mpm
