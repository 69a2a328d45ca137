#pragma once

// Another run, against which the tip and the energies are measured.

#include <array>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "job/schedule.hpp"
#include "math/vec3.hpp"

namespace lissom::kinds::splines {

struct Reference {
  /// At the frames of our own run.
  std::vector<Vec3<double>> tips;
  /// Kinetic, elastic and potential, less those of its first frame [J].
  std::vector<std::array<double, 3>> energies;
  /// The largest sum of the three [J].
  double peak_energy = 0;
};

config::Key reference_key();
Reference read_reference(const config::Value& key, const Schedule& schedule);

}  // namespace lissom::kinds::splines
