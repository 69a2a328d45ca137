#pragma once

// The loss of a learned constraint: the mean distance, along each axis and in spacings, between
// where it puts a particle and where that was seen.

#include <memory>

#include "learn/objective.hpp"
#include "studies/constraints/model.hpp"

namespace lissom::constraints {

struct Lesson {
  Design design;
  /// Observations in an update, and the parts that threads and ranks share them in.
  Index batch = 4;
  int parts = 1;
  /// They decide the first weights and the order of the observations.
  Index seed = 0;
  Index sample = 0;
};

std::vector<double> first_weights(const Lesson& lesson);

/// It has one network, whose weights are all those of the model. The observations must outlive it,
/// and those held out may be none.
std::unique_ptr<learn::Objective<double, Host>> make_objective(const Lesson& lesson, int threads,
                                                               Observations& training,
                                                               Observations& held_out);

/// The mean loss on up to `most` evenly spaced observations.
double mean_loss(const Design& design, std::span<const double> weights, Observations& observations,
                 Index most);

/// The same of not projecting, on all of them. A viscosity that the model takes as known acts.
double unprojected_loss(const Design& design, Observations& observations);

}  // namespace lissom::constraints
