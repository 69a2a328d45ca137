#pragma once

#include <vector>

#include "exec/span.hpp"
#include "learn/network.hpp"

namespace lissom::learn {

/// Of the data that training never sees: a fixed part that is quick to go through, or all.
enum class Coverage : unsigned char { sample, all };

/// What a study gives training: networks, and a loss for each with its gradient. A batch is cut
/// into a fixed number of parts, which threads and ranks share and which are added in order, so the
/// result does not depend on who computed them.
template <class Real, class Space>
class Objective {
 public:
  Objective() = default;
  Objective(const Objective&) = delete;
  Objective& operator=(const Objective&) = delete;
  virtual ~Objective() = default;

  /// With their first weights.
  virtual const std::vector<Network>& networks() const = 0;
  virtual int parts() const = 0;

  /// Makes the batch of an update ready. It depends on the number alone, not on earlier calls.
  virtual void load_batch(Index update) = 0;
  /// Writes one part's share of a network's loss and of its gradient. Threads call it at once, each
  /// with its own `worker`, which is below the number of threads. It must not throw on the host.
  virtual void differentiate(int network, int part, int worker, Span<const Real, Space> weights,
                             Span<Real, Space> loss, Span<Real, Space> gradient) = 0;
  /// Whether there is data that training never sees, and a network's loss on it.
  virtual bool can_validate() const = 0;
  virtual double validate(int network, Span<const Real, Space> weights, Coverage coverage) = 0;
};

}  // namespace lissom::learn
