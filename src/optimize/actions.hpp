#pragma once

#include "optimize/environment.hpp"

namespace lissom::optimize {

/// The limit of each number of an action: that of its group, or 0 for a rotation that is left out.
std::vector<double> limits_of(const Problem& problem, bool with_rotations);

/// Shortens each group of each row that is longer than its limit.
void keep_within_limits(const Problem& problem, std::span<double> actions);

/// Turns derivatives by the result of keep_within_limits() into those by its argument `actions`.
void reverse_limits(const Problem& problem, std::span<const double> actions,
                    std::span<double> derivatives);

/// Whether all of the first `count` environments have ended.
bool have_ended(Environments& environments, int count);

/// Takes an environment from the nominal start through each sequence of [sequence, step, action],
/// and returns what each earned. They stay at their ends, to be asked for their status.
std::vector<double> play(Environments& environments, std::span<const double> sequences);

}  // namespace lissom::optimize
