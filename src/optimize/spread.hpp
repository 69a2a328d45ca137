#pragma once

#include <memory>

#include "optimize/environment.hpp"

namespace lissom {
class Communicator;
}

namespace lissom::optimize {

/// One batch of which each rank steps an even share in its `own`. Every rank makes the same calls,
/// and gets the results of all. Both arguments must outlive it.
std::unique_ptr<Environments> spread_over(Communicator& ranks, Environments& own);

}  // namespace lissom::optimize
