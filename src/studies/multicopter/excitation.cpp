#include <algorithm>
#include <cmath>

#include "studies/multicopter/pilot.hpp"

namespace lissom::multicopter {
namespace {

class RandomPilot final : public Pilot {
 public:
  RandomPilot(const Design& design, Excitation excitation, double period, RandomKey key)
      : design_(design), excitation_(std::move(excitation)), period_(period), key_(key) {}

  void steer(Index step, const Reading& /*reading*/, Nodes /*nodes*/, Memory& memory) override {
    if (step < memory.numbers.next_draw) return;
    RandomKey key = key_;
    key.step = step;
    key.element = 0;
    const double hold = std::lerp(excitation_.shortest, excitation_.longest, uniform(key));
    memory.numbers.next_draw = step + std::llround(hold / period_);
    memory.thrust = excitation_.mean;
    for (double& thrust : memory.thrust) {
      ++key.element;
      thrust = std::clamp(thrust + excitation_.amplitude * (2 * uniform(key) - 1),
                          design_.min_thrust, design_.max_thrust);
    }
  }

 private:
  const Design& design_;
  Excitation excitation_;
  double period_;
  RandomKey key_;
};

}  // namespace

std::unique_ptr<Pilot> random_pilot(const Design& design, Excitation excitation, double period,
                                    RandomKey key) {
  return std::make_unique<RandomPilot>(design, std::move(excitation), period, key);
}

}  // namespace lissom::multicopter
