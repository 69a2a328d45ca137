#pragma once

// The two ways to fit. Their helices start at the origin, and have the target's scale.

#include "solvers/strand/fit.hpp"
#include "solvers/strand/fitting/target.hpp"

namespace lissom::strand {

Fit fit_least_squares(const Target& target, const Frame& root, const FitOptions& options);

Fit fit_floating_tangents(const Target& target, const Frame& root, int elements);

}  // namespace lissom::strand
