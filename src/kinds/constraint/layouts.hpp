#pragma once

// The two layouts of particle data. Both throw an InputError that names what a file lacks.

#include "config/key.hpp"
#include "config/value.hpp"
#include "kinds/constraint/recording.hpp"

namespace lissom::kinds {

struct Wanted {
  bool rope = false;
  /// The predictions that the solver stored.
  bool predicted = false;
  /// The most steps of the solver between frames.
  Index frame_steps = 1;
};

/// Follows the name of data whose frames are more `steps` apart than is wanted.
std::string frames_too_far_apart(Index steps);

/// From a dataset.h5 or a trajectory.vtkhdf.
Recordings read_lissom_data(const std::filesystem::path& file, const Wanted& wanted);

config::Key lagrangebench_key();
Recordings read_lagrangebench(const config::Value& key, const Wanted& wanted);

}  // namespace lissom::kinds
