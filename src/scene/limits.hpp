#pragma once

// Keys of `kind: rod` that another model of rods cannot honour. They are refused with the reason,
// so that a config which is moved from one model to another never loses a part in silence.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"

namespace lissom::scene {

struct Limit {
  /// With N for each item of a list: "rods.N.material.creep_rate".
  std::string path;
  /// A clause: "a strand is elastic".
  std::string why;
  /// The values that pass, the first of them being the default: "free", "0". If there are none, the
  /// key must be absent.
  std::vector<std::string> allowed = {};
};

/// A kind's keys with its limits written in, for `lissom keys`. A limited key that they lack is
/// added, so that it is refused for its reason and not as unknown. Its parent must be there.
config::Keys with_limits(config::Keys keys, std::span<const Limit> limits);

/// Throws an InputError at the first key of a whole config that is beyond a limit.
void require_within(const config::Value& config, std::span<const Limit> limits);

/// The key at such a path, for a kind that changes a shared one.
config::Key& key_at(config::Keys& keys, std::string_view path);

}  // namespace lissom::scene
