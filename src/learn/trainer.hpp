#pragma once

#include <memory>
#include <vector>

#include "learn/objective.hpp"

namespace lissom {
class Communicator;
class Counters;
}  // namespace lissom

namespace lissom::learn {

/// How the rate falls to 0 at the end. In the order of the key's words.
enum class Schedule : unsigned char { constant, linear, cosine };

struct Adam {
  Index updates = 1;
  double rate = 1e-3;
  Schedule schedule = Schedule::constant;
  /// The rate rises evenly over this many updates, and the schedule covers the rest.
  Index warmup = 0;
  /// A network's gradient is shortened to this norm; 0 leaves it.
  double clip = 0;
  double beta1 = 0.9;
  double beta2 = 0.999;

  /// Updates count from 0.
  double rate_at(Index update) const;
};

/// Of one network on one batch, before the update and before clipping.
struct Slope {
  double loss = 0;
  double gradient_norm = 0;
};

/// Adam on each network of an objective. Its results do not depend on threads or ranks.
class Trainer {
 public:
  Trainer() = default;
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  virtual ~Trainer() = default;

  /// Collective. By network. If a loss or a gradient is not finite, every network goes back to the
  /// weights of the update before, and training cannot go on.
  virtual std::vector<Slope> update(Index number) = 0;
  /// By network; none if the objective has no data to validate on.
  virtual std::vector<double> validate(Coverage coverage) = 0;
  /// With their present weights.
  virtual std::vector<Network> networks() const = 0;

  /// All that later updates depend on. Floats survive the round trip.
  virtual std::vector<double> state() const = 0;
  virtual void restore(const std::vector<double>& state) = 0;
};

/// The ranks and the counters must outlive it.
template <class Real, class Space>
std::unique_ptr<Trainer> make_trainer(Space space,
                                      std::unique_ptr<Objective<Real, Space>> objective,
                                      const Adam& adam, Communicator& ranks, Counters& counters);

}  // namespace lissom::learn
