#pragma once

// Training as a job. A kind lists training_key(), sets Outline::iterations to the updates, and
// starts the job with a trainer of its own objective.

#include <functional>
#include <memory>

#include "job/kind.hpp"
#include "learn/trainer.hpp"
#include "training/weights.hpp"

namespace lissom::training {

struct Settings {
  learn::Adam adam;
  /// Updates between rows of the history.
  Index record_every = 100;
};

/// The map `training`, with the kind's own members after those of the optimiser.
config::Key training_key(const config::Keys& own);
Settings read_settings(const config::Value& training);

/// `purpose` is stored with the weights, and needs no networks. An InputError from `make` or from
/// validation tells of a flaw in the data, and fails the case.
std::unique_ptr<Job> start_training(const Settings& settings, Trained purpose,
                                    const std::function<std::unique_ptr<learn::Trainer>()>& make);

}  // namespace lissom::training
