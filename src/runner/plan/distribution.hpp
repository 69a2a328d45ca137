#pragma once

#include <string>

#include "config/key.hpp"
#include "config/node.hpp"
#include "math/random.hpp"

namespace lissom::runner {

/// Checks a distribution such as {uniform: [0.5, 1.5]} against the key that it draws, which lies
/// at `path`, and returns it in one spelling.
config::Node check_distribution(const config::Node& distribution, const config::Key& key,
                                const std::string& path);

/// One value from a checked distribution. A vector's components are drawn independently.
config::Node draw(const config::Node& distribution, RandomKey random);

}  // namespace lissom::runner
