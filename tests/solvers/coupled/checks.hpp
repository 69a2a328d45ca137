#pragma once

// Checks that suit any scene. They report through GoogleTest.

#include <span>

#include "solvers/coupled/scenes.hpp"

namespace lissom::coupled::test {

/// A loss that weighs every number of the state after every interval. Its derivatives by the
/// initial state, the materials and the controls must agree with dual numbers to 1e-9.
void expect_exact_gradients(const Episode& episode, bool by_materials = true);

/// States and gradients must have the same bits alone, in a batch of all the episodes, on threads,
/// and on the emulated card; and states also when a new simulation takes over after each interval.
/// The episodes share a batch key, a stride and a number of intervals.
void expect_same_bits(std::span<const Episode> episodes, Precision precision);

}  // namespace lissom::coupled::test
