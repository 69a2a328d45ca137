#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kinds/rod/case.hpp"
#include "solvers/coupled/simulation.hpp"

namespace lissom::kinds::rods {

/// A batch of explicit cases, steered by their drives.
class Stepper {
 public:
  /// The cases must outlive it.
  Stepper(std::vector<const RodCase*> cases, const JobContext& context);

  /// By lane, all with one stride.
  void advance(std::span<const Stretch> stretches);
  coupled::Simulation& simulation() { return *simulation_; }

 private:
  std::vector<const RodCase*> cases_;
  Counters& counters_;
  std::vector<std::vector<rod::Control>> controls_;
  std::unique_ptr<coupled::Simulation> simulation_;
};

}  // namespace lissom::kinds::rods
