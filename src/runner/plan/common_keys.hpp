#pragma once

#include "config/key.hpp"
#include "job/kind.hpp"

namespace lissom::runner {

constexpr Index max_cases = 10'000'000;

/// `kind` and `extends`, which even a pipeline has.
config::Keys heading_keys();

/// The keys that every kind has, with the heading.
config::Keys common_keys();

/// A whole config of one kind.
config::Key root_key(const Kind& kind);

/// The kind that the value of `kind` names. `others` are further valid names, for the message.
const Kind& find_kind(Kinds kinds, const config::Node& name,
                      const std::vector<std::string>& others = {});

}  // namespace lissom::runner
