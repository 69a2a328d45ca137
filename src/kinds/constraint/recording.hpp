#pragma once

// Trajectories of particles in files, whichever layout they have.

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "studies/constraints/observation.hpp"

namespace lissom::kinds {

/// Where one trajectory lies, and all of it that does not change.
struct Recording {
  /// For messages: "case 3 of runs/blobs/dataset.h5".
  std::string name;
  std::filesystem::path file;
  /// Paths in the file, of arrays [frames, rows, dimensions]. The last two may be empty.
  std::string positions;
  std::string predicted;
  std::string moving_solids;
  /// Those that are evenly spaced.
  Index frames = 0;
  /// The rows of `positions` that are the fluid or the rope, and those that are solids.
  std::vector<Index> particle_rows;
  std::vector<Index> solid_rows;
  constraints::Points still_solids;
  std::vector<std::uint8_t> pinned;
  constraints::Surroundings surroundings;

  int dimensions = 2;
  /// [m], and [s] between frames.
  double spacing = 0;
  double dt = 0;
  /// [m], where the data tell it.
  std::optional<double> kernel_radius;
  /// A key of its solver that changed velocities in a way that the prediction leaves out.
  std::optional<std::string> left_out;

  /// The first frame that can be predicted.
  Index first_target() const { return predicted.empty() ? 2 : 1; }
};

struct Recordings {
  std::vector<Recording> training;
  std::vector<Recording> held_out;
};

/// From an array whose rows have `dimensions` numbers.
constraints::Points as_points(const std::vector<double>& values, int dimensions);

/// Every frame that can be predicted. The recordings must outlive it.
std::unique_ptr<constraints::Observations> observe(std::span<const Recording> recordings);

}  // namespace lissom::kinds
