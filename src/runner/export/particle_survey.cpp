#include "runner/export/particle_survey.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lissom::runner {
namespace {

/// Holds a case against an earlier one.
struct Comparison {
  std::string name;
  std::string other_name;

  template <class T>
  void require_equal(const char* what, const T& value, const T& other) const {
    if (value == other) return;
    throw InputError(fmt::format(
        "{} and {} differ in {}, {} against {}; the format has one for all trajectories", name,
        other_name, what, value, other));
  }

  void require_same_scales(const ParticleScene& scene, const ParticleScene& other) const {
    require_equal("dimensions", scene.dimensions, other.dimensions);
    require_equal("spacing", scene.spacing, other.spacing);
    require_equal("the time between frames", tidy(scene.interval), tidy(other.interval));
    require_equal("periodic axes", scene.periodic, other.periodic);
  }
};

std::vector<std::vector<double>> periodic_box(const ParticleScene& scene) {
  std::vector<std::vector<double>> box;
  for (Index axis = 0; axis < scene.dimensions; ++axis) {
    if (scene.periodic[axis])
      box.push_back({scene.tank.value().min[axis], scene.tank.value().max[axis]});
  }
  return box;
}

void add_scene(ParticleSurvey& survey, Index number, const ParticleScene& scene) {
  const ParticleScene& first = survey.scene;
  const Comparison cases{fmt::format("case {}", number), fmt::format("case {}", survey.first_case)};
  cases.require_same_scales(scene, first);
  cases.require_equal("the number of frames", scene.frames, first.frames);
  cases.require_equal("the periodic box", periodic_box(scene), periodic_box(first));

  survey.most_particles = std::max(survey.most_particles, scene.particles());
  survey.same_particles &= scene.particles() == first.particles();
  survey.same_tank &= scene.tank == first.tank;
  survey.same_forces &= scene.forces == first.forces;
  survey.same_step &= scene.steps_per_frame == first.steps_per_frame;
  survey.same_viscosity &= scene.viscosity == first.viscosity;
  if (survey.tanks && scene.tank && !scene.tank_moves) {
    survey.tanks->include(*scene.tank);
  } else {
    survey.tanks.reset();
  }
}

void add_extent(Bounds& extent, const ParticleCase& particles) {
  const std::size_t dimensions = extent.min.size();
  for (Index frame = 0; frame < particles.scene().frames; ++frame) {
    const std::vector<double> x = particles.positions(frame);
    for (std::size_t i = 0; i < x.size(); i += dimensions) {
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        if (!(std::abs(x[i + axis]) < std::numeric_limits<float>::max())) {
          throw InputError(fmt::format("case {} has a coordinate of {} in frame {}",
                                       particles.number(), x[i + axis], frame));
        }
        extent.min[axis] = std::min(extent.min[axis], x[i + axis]);
        extent.max[axis] = std::max(extent.max[axis], x[i + axis]);
      }
    }
  }
}

}  // namespace

double tidy(double value) { return parse_real(fmt::format("{:.14g}", value)).value(); }

// The ratio of LagrangeBench's own datasets. On a lattice it takes in the diagonals of a face.
double ParticleSurvey::connectivity_radius() const { return tidy(1.45 * scene.spacing); }

ParticleSurvey survey_particles(const std::vector<StoredCase>& cases) {
  ParticleSurvey survey;
  survey.first_case = cases.front().number;
  for_each_case(cases, [&](Index number, const store::CaseReader& stored) {
    const ParticleCase particles(number, stored);
    if (number == survey.first_case) {
      constexpr double far = std::numeric_limits<double>::infinity();
      survey.scene = particles.scene();
      survey.tanks = survey.scene.tank;
      survey.extent.min.assign(survey.scene.dimensions, far);
      survey.extent.max.assign(survey.scene.dimensions, -far);
    }
    add_scene(survey, number, particles.scene());
    add_extent(survey.extent, particles);
  });
  return survey;
}

void require_same_scales(const ParticleSurvey& survey, const ParticleSurvey& training) {
  Comparison{"its cases", "the training cases"}.require_same_scales(survey.scene, training.scene);
}

}  // namespace lissom::runner
