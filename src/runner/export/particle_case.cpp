#include "runner/export/particle_case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"

namespace lissom::runner {
namespace h5 = store::h5;
namespace {

/// Empty if the case has no such constant.
std::vector<double> constant(const h5::Handle& group, const std::string& name) {
  const std::string path = "constants/" + name;
  return h5::exists(group, path) ? h5::read<double>(h5::open(group, path)) : std::vector<double>();
}

double scalar_constant(const h5::Handle& group, const std::string& name) {
  const std::vector<double> values = constant(group, name);
  return values.empty() ? 0 : values.front();
}

h5::Handle open_positions(Index number, const h5::Handle& group, const std::string& set) {
  const std::string path = fmt::format("fields/{}/position", set);
  if (!h5::exists(group, path)) {
    throw InputError(fmt::format("case {} has no {}; run it with {}/position in output.fields",
                                 number, path, set));
  }
  return h5::open(group, path);
}

h5::Handle open_fluid(Index number, const h5::Handle& group) {
  if (h5::get_text(group, "status") != "ok") {
    throw InputError(fmt::format("case {} failed, so it is no training data: {}", number,
                                 h5::get_text(group, "message")));
  }
  if (!h5::exists(group, "constants/domain/spacing")) {
    throw InputError(
        fmt::format("case {} is not a particle fluid: this format needs fields/particles/position "
                    "and constants/domain/spacing",
                    number));
  }
  return open_positions(number, group, "particles");
}

void read_schedule(ParticleScene& scene, Index number, const store::CaseReader& stored) {
  const std::vector<Index>& steps = stored.steps();
  scene.frames = std::ssize(steps);
  if (scene.frames > 2 && steps.back() - steps[scene.frames - 2] != steps[1] - steps[0])
    --scene.frames;
  if (scene.frames < 3) {
    throw InputError(
        fmt::format("case {} has {} evenly spaced frames, and an acceleration needs 3; lower "
                    "output.every or run longer",
                    number, scene.frames));
  }
  scene.steps_per_frame = steps[1] - steps[0];
  scene.interval = stored.times()[1] - stored.times()[0];
}

}  // namespace

void Bounds::include(const Bounds& other) {
  for (std::size_t axis = 0; axis < min.size(); ++axis) {
    min[axis] = std::min(min[axis], other.min[axis]);
    max[axis] = std::max(max[axis], other.max[axis]);
  }
}

bool ParticleScene::is_periodic() const { return std::ranges::count(periodic, true) > 0; }

ParticleCase::ParticleCase(Index number, const store::CaseReader& stored)
    : number_(number),
      fluid_(open_fluid(number, stored.group())),
      walls_(constant(stored.group(), "walls/position")) {
  const h5::Handle& group = stored.group();
  read_schedule(scene_, number, stored);
  const store::Shape shape = h5::shape_of(fluid_);
  scene_.fluid = shape.at(1);
  scene_.dimensions = shape.at(2);
  scene_.walls = std::ssize(walls_) / scene_.dimensions;
  if (h5::exists(group, "constants/moving_walls/body")) {
    moving_walls_ = open_positions(number, group, "moving_walls");
    scene_.moving_walls = h5::shape_of(*moving_walls_).at(1);
    constexpr double tank_body = -1;
    scene_.tank_moves = std::ranges::count(constant(group, "moving_walls/body"), tank_body) > 0;
  }

  scene_.spacing = scalar_constant(group, "domain/spacing");
  scene_.viscosity = scalar_constant(group, "domain/viscosity");
  if (h5::exists(group, "constants/domain/min"))
    scene_.tank = Bounds{constant(group, "domain/min"), constant(group, "domain/max")};
  for (const double flag : constant(group, "domain/periodic")) scene_.periodic.push_back(flag != 0);
  scene_.periodic.resize(scene_.dimensions);
  scene_.forces = {.gravity = constant(group, "forces/gravity"),
                   .center = constant(group, "forces/center"),
                   .strength = scalar_constant(group, "forces/central_strength"),
                   .softening = scalar_constant(group, "forces/central_softening")};
  scene_.forces.gravity.resize(scene_.dimensions);
}

std::vector<double> ParticleCase::positions(Index frame) const {
  std::vector<double> all(scene_.particles() * scene_.dimensions);
  h5::read_rows(fluid_, store::Scalar::float64, frame, 1, all.data());
  double* const rest = std::ranges::copy(walls_, all.data() + scene_.fluid * scene_.dimensions).out;
  if (moving_walls_) h5::read_rows(*moving_walls_, store::Scalar::float64, frame, 1, rest);
  return all;
}

}  // namespace lissom::runner
