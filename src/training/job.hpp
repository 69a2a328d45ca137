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

/// What is trained, and what is stored of it. An InputError from the trainer, or from making it,
/// tells of a flaw in the data, and fails the case.
class Study {
 public:
  Study() = default;
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;
  virtual ~Study() = default;

  /// The study outlives it.
  virtual std::unique_ptr<learn::Trainer> make_trainer() = 0;
  /// With the last weights whose loss was finite.
  virtual void report_products(const std::vector<learn::Network>& networks, Report& report) = 0;
  /// Beside the losses. Those on the split valid are by network, or none.
  virtual void report_metrics(const std::vector<learn::Network>& /*networks*/,
                              const std::vector<double>& /*valid_losses*/, Report& /*report*/) {}
};

std::unique_ptr<Job> start_training(const Settings& settings, std::unique_ptr<Study> study);

/// The study that stores its networks as they are, with `purpose`, which needs no networks.
std::unique_ptr<Job> start_training(const Settings& settings, Trained purpose,
                                    const std::function<std::unique_ptr<learn::Trainer>()>& make);

}  // namespace lissom::training
