#pragma once

#include <string>
#include <vector>

#include "config/layers.hpp"
#include "config/node.hpp"

namespace lissom::runner {

/// Numbers the cases of a checked sweep and gives each its values. No sweep is a sweep of one case.
class Sweep {
 public:
  /// `sweep` may be null, and must outlive this. Refuses too many cases.
  explicit Sweep(const config::Node* sweep);

  Index points() const { return points_; }
  Index samples() const { return samples_; }
  Index cases() const { return points_ * samples_; }
  bool is_random() const { return random_ != nullptr && !random_->items.empty(); }
  Index max_redraws() const { return max_redraws_; }
  /// Every key that some case sets, in the order of the config.
  const std::vector<std::string>& keys() const { return keys_; }

  /// What `cases` and `grid` set at a point.
  std::vector<config::Override> listed_values(Index point) const;
  /// What `random` sets. It depends on nothing but these arguments and each key's name.
  std::vector<config::Override> drawn_values(Index seed, Index sample, Index redraw) const;
  /// The seed for a case whose config has `seed`, which `sweep.stream` changes.
  Index stream_seed(Index seed) const;

 private:
  const config::Node* cases_ = nullptr;
  const config::Node* grid_ = nullptr;
  const config::Node* random_ = nullptr;
  const config::Node* stream_ = nullptr;
  Index points_ = 1;
  Index samples_ = 1;
  Index max_redraws_ = 0;
  std::vector<std::string> keys_;
};

}  // namespace lissom::runner
