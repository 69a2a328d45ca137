#pragma once

#include <memory>
#include <span>
#include <vector>

#include "solvers/fem/simulation.hpp"
#include "studies/multicopter/design.hpp"

namespace lissom::multicopter {

/// How a control step is divided.
struct Substeps {
  /// [s] The control step.
  double period = 0.01;
  /// How often in it the thrust is turned to follow the surface.
  Index turns = 1;
  /// Steps of the body after each turn.
  Index each = 1;
};

/// Into at least `least` steps of the body, with a turn at least every 2 ms.
Substeps divide_step(double period, Index least);

/// Drones whose bodies can share a batch, with a lane for each. All start at rest.
class Fleet {
 public:
  struct Order {
    /// [N] By rotor. With none, the drone stays as it is.
    std::span<const double> thrust;
    /// How many control steps it has taken.
    Index step = 0;
    Substeps substeps;
  };

  /// The arguments must outlive it, except for the list itself.
  Fleet(std::vector<const Design*> designs, Precision precision, const Processor& processor,
        Communicator& ranks, Counters& counters);

  /// One control step, by lane.
  void advance(std::span<const Order> orders);

  Nodes positions(int lane) const { return positions_[lane]; }
  const fem::BodyState& state(int lane) const { return states_[lane]; }
  void set_state(int lane, const fem::BodyState& state);

 private:
  void fetch(int lane);
  void push(int lane, std::span<const double> thrust);

  std::vector<const Design*> designs_;
  Counters& counters_;
  std::unique_ptr<fem::Simulation> simulation_;
  std::vector<fem::BodyState> states_;
  std::vector<std::vector<Point>> positions_;
  std::vector<Point> loads_;
};

}  // namespace lissom::multicopter
