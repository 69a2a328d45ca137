#pragma once

#include <cstdint>
#include <vector>

#include "solvers/fem/model.hpp"

namespace lissom {
class Communicator;
}

namespace lissom::fem {

/// Collective. The rank that moves each node: parts of about equal work with few links between
/// them. A rank may get none. Empty for one rank.
std::vector<std::int32_t> node_owners(const Model& model, Communicator& ranks);

}  // namespace lissom::fem
