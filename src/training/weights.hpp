#pragma once

// Trained networks in a case of a published file, under networks/ and trained_for/.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "learn/network.hpp"

namespace lissom {
class Report;
}

namespace lissom::training {

/// What a network reads and predicts: arrays of its dataset, side by side in this order.
struct Signature {
  /// "series/shape".
  std::vector<std::string> inputs;
  std::vector<std::string> targets;
  /// "same", "next", "change" or "rate": the key `predict`.
  std::string predict;
};

struct Trained {
  std::vector<learn::Network> networks;
  /// By network.
  std::vector<Signature> signatures;
  /// The constants of the dataset that the key `trained_for` names, by their path in a case:
  /// "constants/design/fingerprint".
  std::map<std::string, std::vector<double>> trained_for;
  /// [s] between the frames of the dataset; 0 where no target looks ahead.
  double frame_interval = 0;

  /// Throws an InputError that lists the networks if none has this name.
  std::size_t find(const std::string& name) const;
};

void report_trained(const Trained& trained, Report& report);

/// From a training run's trajectory.vtkhdf, or from the dataset.h5 of a sweep of them. There it
/// takes the case `number`, or else the only case, or else the only one that was trained with
/// `seed`. Throws an InputError for any other file, and for a case that failed.
Trained read_trained(const std::filesystem::path& file, std::optional<Index> number, Index seed);

}  // namespace lissom::training
