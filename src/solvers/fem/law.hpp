#pragma once

namespace lissom::fem {

/// Polynomial and logarithmic Neo-Hookean, and co-rotated linear elasticity.
enum class Law : unsigned char { polynomial, logarithmic, corotated };

}  // namespace lissom::fem
