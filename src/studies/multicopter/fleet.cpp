#include "studies/multicopter/fleet.hpp"

#include <algorithm>
#include <cmath>

#include "exec/counters.hpp"

namespace lissom::multicopter {

Substeps divide_step(double period, Index least) {
  constexpr double longest_hold = 0.002;
  const Index turns = std::max<Index>(1, std::llround(std::ceil(period / longest_hold - 1e-9)));
  return {period, turns, (least + turns - 1) / turns};
}

Fleet::Fleet(std::vector<const Design*> designs, Precision precision, const Processor& processor,
             Communicator& ranks, Counters& counters)
    : designs_(std::move(designs)),
      counters_(counters),
      states_(designs_.size()),
      positions_(designs_.size()) {
  std::vector<const fem::Model*> bodies;
  bodies.reserve(designs_.size());
  for (const Design* const design : designs_) bodies.push_back(&design->body);
  simulation_ = fem::make_simulation(bodies, precision, processor, ranks, counters);
  for (int lane = 0; lane < std::ssize(designs_); ++lane) fetch(lane);
}

void Fleet::advance(std::span<const Order> orders) {
  std::vector<fem::Steps> steps(orders.size());
  for (Index turn = 0;; ++turn) {
    {
      Phase phase(counters_, "drone.thrust", "turns");
      for (int lane = 0; lane < std::ssize(orders); ++lane) {
        if (steps[lane].count > 0) fetch(lane);
        steps[lane].count = 0;
        const auto& [thrust, step, parts] = orders[lane];
        if (thrust.empty() || turn >= parts.turns) continue;
        push(lane, thrust);
        steps[lane] = {.first = (step * parts.turns + turn) * parts.each,
                       .count = parts.each,
                       .dt = parts.period / static_cast<double>(parts.turns * parts.each)};
        phase.add_work(1);
      }
    }
    if (std::ranges::all_of(steps, [](const fem::Steps& s) { return s.count == 0; })) return;
    simulation_->advance(steps);
  }
}

void Fleet::set_state(int lane, const fem::BodyState& state) {
  simulation_->set_state(lane, state);
  fetch(lane);
}

void Fleet::fetch(int lane) {
  states_[lane] = simulation_->state(lane);
  std::vector<Point>& positions = positions_[lane];
  positions = designs_[lane]->body.mesh->nodes;
  for (Index n = 0; n < std::ssize(positions); ++n) positions[n] += states_[lane].displacement(n);
}

void Fleet::push(int lane, std::span<const double> thrust) {
  const Design& design = *designs_[lane];
  loads_.assign(positions_[lane].size(), {});
  for (std::size_t r = 0; r < thrust.size(); ++r) {
    const Point force = thrust[r] * design.rotors[r].direction(positions_[lane]);
    for (const Rotor::Face& face : design.rotors[r].faces) {
      for (int k = 0; k < design.dimensions(); ++k) {
        loads_[face.nodes.at(k)] += face.shares.at(k) * force;
      }
    }
  }
  simulation_->set_loads(lane, loads_);
}

}  // namespace lissom::multicopter
