#pragma once

// The key `constraint`, by which a fluid or a rope takes a learned one.

#include <string>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "training/constraint.hpp"

namespace lissom::training {

config::Key constraint_key(std::string about);

/// Of a config that has the key.
Constraint read_constraint_key(const config::Value& config);

/// What a constraint was trained at.
struct ConstraintSetting {
  int dimensions = 0;
  int iterations = 0;
  /// [m] and [s]
  double spacing = 0;
  double dt = 0;
};

/// Refuses a scene of other `dimensions`, of which 0 means that no key has told. Returns warnings
/// for the config's `spacing`, `time.dt` and `iterations`, where they are not those of training.
std::vector<std::string> check_setting(const config::Value& config, int dimensions,
                                       const ConstraintSetting& trained);

}  // namespace lissom::training
