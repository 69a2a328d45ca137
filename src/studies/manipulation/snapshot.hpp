#pragma once

// A snapshot as rows of numbers.

#include <span>
#include <string>
#include <vector>

#include "studies/manipulation/environment.hpp"

namespace lissom::manipulation {

/// All numbers of a state, where they lie.
std::vector<std::span<double>> numbers_of(coupled::State& state);

std::string bytes_of(Snapshot snapshot);
/// Takes the sizes from `like`, and throws if the bytes do not fit them.
Snapshot snapshot_from(const std::string& bytes, Snapshot like);

int observations_of(const Task& task);
void observe(const Task& task, const Snapshot& now, std::span<double> row);
/// Adds to the derivatives by the state and by the hands.
void add_observation_slopes(const Task& task, std::span<const Hand> hands,
                            std::span<const double> by_row, coupled::State& by_state,
                            std::span<Hand> by_hands);

}  // namespace lissom::manipulation
