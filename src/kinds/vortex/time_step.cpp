#include "kinds/vortex/time_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "solvers/vortex/shapes.hpp"
#include "solvers/vortex/tube_circulation.hpp"

namespace lissom::kinds {
namespace {

// In units of core_radius^2 / circulation. The fastest core wave has the angular frequency
// circulation / (2 pi core_radius^2), and RK4 is stable up to 2.83 radians a step.
constexpr double stable_step = 17;
constexpr double accurate_step = 4;

/// Enough to show where rings lie together.
constexpr Index most_ring_sides = 64;

/// The share of a body's spacing by which its wall and the stream may pass each other in a step.
constexpr double wall_courant_number = 1.0 / 3;

/// Of the strongest tube at time zero, or of what an emitter adds at once [m^2/s].
double strongest_tube(const config::Value& config, const VortexCase& from) {
  const vortex::Scene& scene = from.scene;
  std::vector<vortex::Segment> all;
  for (const auto& [center, axis, radius, circulation, sides] : from.rings) {
    const std::vector<vortex::Segment> coarse =
        vortex::ring(center, axis, radius, circulation, std::min(sides, most_ring_sides));
    all.insert(all.end(), coarse.begin(), coarse.end());
  }
  if (!all.empty()) all.insert(all.end(), scene.segments.begin(), scene.segments.end());
  double strongest = tube_circulation(all.empty() ? scene.segments : all, scene.core_radius);

  if (config.has("tubes")) {
    for (const config::Value& tube : config["tubes"].items()) {
      strongest = std::max(strongest, std::abs(tube["circulation"].real()));
    }
  }
  for (const vortex::Emitter& emitter : scene.emitters) {
    strongest = std::max(strongest, static_cast<double>(emitter.per_step) * emitter.circulation);
  }
  return strongest;
}

/// The most at which a body's wall and the free stream pass each other [m/s].
double passing_speed(const vortex::Body& body, const Vec3<double>& freestream) {
  const geometry::Motion& motion = body.motion;
  double reach = 0;
  for (const Vec3<double>& vertex : body.surface.vertices) {
    reach = std::max(reach, norm(cross(motion.axis, vertex - motion.pivot)));
  }
  const double swing = 2 * std::numbers::pi * std::abs(motion.amplitude) / motion.period;
  return norm(freestream - motion.velocity) + reach * (std::abs(motion.rate) + swing);
}

/// For the vorticity that bodies and forces will make. Infinite if there are none.
double step_for_creation(const vortex::Scene& scene) {
  const double core = scene.core_radius;
  double dt = std::numeric_limits<double>::infinity();
  for (const vortex::Body& body : scene.bodies) {
    dt = std::min(dt, wall_courant_number * body.spacing() / passing_speed(body, scene.freestream));
  }
  for (const vortex::Force& force : scene.forces) {
    // Fluid that accelerates over its own size D rolls up into a ring of circulation D sqrt(a D).
    const double size = force.side * std::cbrt(static_cast<double>(force.parcels.size()));
    const double circulation = size * std::sqrt(norm(force.acceleration) * size);
    dt = std::min(dt, accurate_step * core * core / circulation);
  }
  return dt;
}

}  // namespace

void outline_time_step(const config::Value& config, double circulation, double creation_dt,
                       Outline& outline) {
  const config::Value given = config["time"]["dt"];
  const double core = config["core_radius"].real();
  // Vortices without a core have no fastest wave.
  const double time_scale =
      core > 0 ? core * core / circulation : std::numeric_limits<double>::infinity();
  const double creation_limit = creation_dt * stable_step / accurate_step;

  if (given.is("auto")) {
    const double dt = std::min(accurate_step * time_scale, creation_dt);
    if (!std::isnormal(dt)) given.refuse("a number > 0, since nothing in the scene sets a limit");
    outline.automatic_dt = dt;
  } else if (given.real() > stable_step * time_scale) {
    outline.warnings.push_back(fmt::format(
        "time.dt is {:g} s, above the stability limit of {:.3g} s (17 core_radius^2 over the "
        "strongest tube's circulation, {:.3g} m^2/s); use {:.3g} s or less, or auto",
        given.real(), stable_step * time_scale, circulation, accurate_step * time_scale));
  } else if (given.real() > creation_limit) {
    outline.warnings.push_back(fmt::format(
        "time.dt is {:g} s, above the limit of about {:.3g} s that the bodies or forces set; use "
        "{:.3g} s or less, or auto",
        given.real(), creation_limit, creation_dt));
  }
}

void outline_time_step(const config::Value& config, VortexCase& into) {
  if (!config["time"].has("dt")) return;
  outline_time_step(config, strongest_tube(config, into), step_for_creation(into.scene),
                    into.outline);
}

}  // namespace lissom::kinds
