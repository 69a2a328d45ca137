#pragma once

// Whether a projection can explain the frames of a recording.

#include <optional>
#include <string>

#include "kinds/constraint/recording.hpp"

namespace lissom::kinds {

/// Reads a few evenly spaced observations. Throws an InputError if they cannot be read, if they do
/// not fit the spacing, or if they are too far apart for a projection to lead from one to the next.
/// Returns a warning if something acts on the particles that the prediction does not know.
std::optional<std::string> check_frames(const Recording& recording);

}  // namespace lissom::kinds
