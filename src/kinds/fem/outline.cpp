#include "kinds/fem/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "scene/body_region.hpp"
#include "scene/values.hpp"
#include "solvers/fem/simulation.hpp"

namespace lissom::kinds {
namespace {

using config::Value;

/// Fewer do not repay a rank's messages.
constexpr Index least_elements_per_rank = 500;
/// The automatic step's share of the limit.
constexpr double step_margin = 0.7;
/// A highest frequency this many times that of a well-shaped element of mean size is a sliver's.
constexpr double sliver_factor = 10;

// The mesh, the state and a frame's arrays, which every rank has whole.
constexpr double bytes_per_element = 150;
constexpr double bytes_per_node = 200;

void outline_output(FemCase& into) {
  const geometry::ElementMesh& mesh = into.mesh();
  const Index elements = std::ssize(mesh.elements);
  const Index vectors = mesh.dimensions * std::ssize(mesh.nodes);
  into.outline.sets = {{.name = "nodes", .cell = "vertex", .points = {"position"}},
                       {.name = "elements",
                        .cell = mesh.dimensions == 2 ? "triangle" : "tetrahedron",
                        .points = {"nodes/position"}},
                       {.name = "springs", .cell = "line", .points = {"nodes/position"}}};
  into.outline.fields = {{"nodes/position", vectors},
                         {"nodes/velocity", vectors, into.is_static()},
                         {"nodes/displacement", vectors, true},
                         {"elements/von_mises", elements},
                         {"elements/stress", 6 * elements, true}};
}

void outline_size(FemCase& into) {
  const Index nodes = std::ssize(into.mesh().nodes);
  const Index elements = std::ssize(into.mesh().elements);
  Outline& outline = into.outline;
  outline.memory = {
      .divided = fem::memory_needed(nodes, elements, into.model.method, into.precision),
      .each = bytes_per_element * static_cast<double>(elements) +
              bytes_per_node * static_cast<double>(nodes),
      .cause = fmt::format("{} elements and {} nodes", elements, nodes)};
  if (into.model.method != fem::Method::symplectic) return;
  outline.max_ranks = static_cast<int>(std::max<Index>(elements / least_elements_per_rank, 1));
  outline.max_batch = fem::largest_batch(into.model);
  if (outline.max_batch > 1) outline.batch_key = fem::batch_key(into.model);
}

/// About the highest angular frequency that the mesh would have if its elements were all alike.
double usual_frequency(const fem::Model& model, Index element) {
  const geometry::ElementMesh& mesh = *model.mesh;
  const fem::Material& material = model.materials[model.material_index(element)];
  const double cell =
      (mesh.dimensions == 2 ? 2 : 6) * volume(mesh) / static_cast<double>(mesh.elements.size());
  const double nu = material.poisson_ratio;
  const double modulus = material.youngs_modulus / (1 + nu) *
                         (mesh.dimensions == 2 ? 1 / (1 - nu) : (1 - nu) / (1 - 2 * nu));
  return 2 * std::sqrt(modulus / material.density) / std::pow(cell, 1.0 / mesh.dimensions);
}

/// The step is found on the whole mesh in double, before the runner has looked at the memory.
void require_room_for_step(const Value& body, const FemCase& from) {
  constexpr double worth_checking = 1e8;
  const double bytes =
      from.outline.memory.each + fem::memory_needed(std::ssize(from.mesh().nodes),
                                                    std::ssize(from.mesh().elements),
                                                    fem::Method::symplectic, Precision::float64);
  if (bytes < worth_checking) return;
  for (const MemoryLimit& limit : memory_limits()) {
    if (bytes <= limit.bytes) continue;
    body.fail(fmt::format(
        "body has {}, which take {} on each rank, and {} is {}; use a coarser mesh",
        from.outline.memory.cause, format_bytes(bytes), limit.name, format_bytes(limit.bytes)));
  }
}

void outline_step(const Value& config, FemCase& into) {
  const bool has_dt = config.has("time") && config["time"].has("dt");
  const bool automatic = has_dt && config["time"]["dt"].is("auto");
  if (into.model.method == fem::Method::backward) {
    if (automatic)
      config["time"]["dt"].refuse("a number > 0, since the implicit method has no limit");
    return;
  }
  require_room_for_step(config["body"], into);
  const fem::StableStep stable = fem::stable_step(into.model);
  if (!(stable.dt > 0) || std::isinf(stable.dt)) {
    if (automatic)
      config["time"]["dt"].refuse("a number > 0, since no node is free or no limit is finite");
    return;
  }
  into.stable = stable;
  into.step_limit = stable.dt / step_margin;
  into.outline.automatic_dt = stable.dt;
  fem::StableStep of_mesh = stable;
  if (!into.model.springs.empty()) {
    fem::Model bare = into.model;
    bare.springs.clear();
    of_mesh = fem::stable_step(bare);
  }
  const std::string limiting = fmt::format(
      "element {} at {}", of_mesh.element,
      scene::point_text(element_center(into.mesh(), of_mesh.element), into.mesh().dimensions));
  const bool by_springs = of_mesh.dt > 1.5 * stable.dt;
  if (has_dt && !automatic && config["time"]["dt"].real() > into.step_limit) {
    into.outline.warnings.push_back(fmt::format(
        "time.dt is {:g} s, above the stability limit of {:.3g} s that {} sets; use {:.3g} s or "
        "less, auto, or solver.method: implicit",
        config["time"]["dt"].real(), into.step_limit, by_springs ? "the stiffest spring" : limiting,
        stable.dt));
  }
  const double excess = of_mesh.frequency / usual_frequency(into.model, of_mesh.element);
  if (excess > sliver_factor && !by_springs) {
    into.outline.warnings.push_back(
        fmt::format("{} vibrates {:.0f} times as fast as one of mean size, and limits the step to "
                    "{:.3g} s; mend the mesh, or use solver.method: implicit",
                    limiting, excess, stable.dt));
  }
}

/// Gmsh numbers the groups of surfaces and of volumes apart, so both often have the tag 1.
void warn_of_face_tags(const Value& config, FemCase& into) {
  std::size_t held = 0;
  for (const fem::Hold& hold : into.model.holds) held += hold.nodes.size();
  if (held < into.mesh().nodes.size()) return;
  for (const char* name : {"fixed", "driven"}) {
    for (const Value& region : scene::items_of(config, name)) {
      if (!region.has("tag")) continue;
      into.outline.warnings.push_back(
          fmt::format("every node is held; {} selects elements, not the faces of that tag, so give "
                      "min and max for a face",
                      region["tag"].path()));
    }
  }
}

/// They are no errors, so that one config can be run or swept with several solvers.
void warn_of_idle_keys(const Value& config, FemCase& into) {
  const auto warn = [&](bool given, std::string_view key, std::string_view where) {
    if (given) into.outline.warnings.push_back(fmt::format("{} has no effect {}", key, where));
  };
  const auto solver_has = [&](std::string_view name) {
    return config.has("solver") && config["solver"].has(name);
  };
  const fem::Model& model = into.model;
  if (into.is_static()) {
    warn(config.has("time"), "time", "in mode static");
    warn(config.has("initial"), "initial", "in mode static");
    warn(model.drag > 0, "drag", "in mode static");
    warn(solver_has("method"), "solver.method", "in mode static");
    warn(model.floor && model.floor->friction > 0, "floor.friction", "in mode static");
    return;
  }
  warn(solver_has("load_steps"), "solver.load_steps", "in mode dynamic");
  if (model.method != fem::Method::symplectic) return;
  warn(solver_has("tolerance"), "solver.tolerance", "on the explicit method");
  warn(solver_has("max_iterations"), "solver.max_iterations", "on the explicit method");
}

}  // namespace

void outline_body(const Value& config, FemCase& into) {
  outline_output(into);
  outline_size(into);
  if (!into.is_static()) outline_step(config, into);
  warn_of_idle_keys(config, into);
  warn_of_face_tags(config, into);
}

}  // namespace lissom::kinds
