#pragma once

// Rods with the floor, rigid bodies and soft bodies, as the kinds that step them together read
// them.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "scene/rods.hpp"
#include "solvers/coupled/model.hpp"

namespace lissom::scene {

struct CoupledScene {
  coupled::Model model;
  /// Of the rods, for messages.
  std::vector<std::string> names;
  /// Of the rigid bodies, at the start.
  std::vector<geometry::Shape> shapes;
  /// [s] Until then rods may overlap, since they were drawn so.
  double overlaps_until = 0;
};

using Warnings = std::vector<std::string>;

config::Key contact_key();
config::Key soft_bodies_key();
/// `solver.cell`.
config::Key cell_key();
/// `floor` and `bodies`. A body also has `drives`, which are alternatives to its mass.
config::Keys body_keys(const config::Keys& drives = {});

// These are called in this order. `config` is the map that holds the keys.

void add_rods(std::span<const DrawnRod> drawn, CoupledScene& into);
void read_contact(const config::Value& contact, CoupledScene& into, Warnings& warnings);
void read_soft_bodies(const config::Value& config, CoupledScene& into, Warnings& warnings);
/// `drive` is called for each body that has a `motion`. Refuses whatever starts inside a body or
/// the floor.
void read_bodies(const config::Value& config, CoupledScene& into, Warnings& warnings,
                 const std::function<void(const config::Value&, rigid::BodyShape&)>& drive = {});

/// Of a soft body's `material`.
double poisson_ratio_of(const config::Value& material);

}  // namespace lissom::scene
