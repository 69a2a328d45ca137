#include "solvers/implicit_rod/history.hpp"

#include "base/error.hpp"

namespace lissom::implicit_rod {
namespace {

void visit_numbers(auto& history, const auto& visit) {
  for (auto* number : {&history.dt, &history.shaken, &history.weight}) visit(*number);
  for (auto* list :
       {&history.turns, &history.spin_kicks, &history.tensions, &history.contact_scales}) {
    for (auto& number : *list) visit(number);
  }
  for (auto* list : {&history.moves, &history.kicks, &history.forces, &history.torques}) {
    for (auto& vector : *list) {
      for (auto* number : {&vector.x, &vector.y, &vector.z}) visit(*number);
    }
  }
}

}  // namespace

History::History(const coupled::Model& model)
    : moves(model.rods.vertices()),
      kicks(moves.size()),
      turns(model.rods.edges.size()),
      spin_kicks(turns.size()),
      tensions(turns.size()),
      contact_scales(model.rods.rods.size()),
      forces(model.rods.handles.size()),
      torques(forces.size()) {}

History::History(const coupled::Model& model, const Memory& memory) : History(model) {
  std::size_t next = 0;
  visit_numbers(*this, [&](double& number) { number = memory.at(next++); });
  expect(next == memory.size(), "a memory belongs to its model");
}

Memory History::memory() const {
  Memory numbers;
  visit_numbers(*this, [&](double number) { numbers.push_back(number); });
  return numbers;
}

}  // namespace lissom::implicit_rod
