#pragma once

// Rods with all that they touch.

#include <optional>
#include <string>

#include "solvers/mpm/model.hpp"
#include "solvers/rigid/model.hpp"
#include "solvers/rod/model.hpp"
#include "solvers/rod_contact/model.hpp"

namespace lissom::coupled {

struct State {
  rod::State rods;
  rod_contact::State contact{};
  rigid::State rigid{};
  mpm::State mpm{};
};

/// The parameters that gradients reach, or the derivatives by them.
struct Materials {
  /// By edge.
  std::vector<rod::Section> sections;
  rigid::Materials rigid{};
  /// By soft body.
  std::vector<mpm::Material> mpm{};
};

struct Model {
  /// [m/s^2]
  Vec3<double> gravity;
  rod::Model rods;
  rod_contact::Settings contact{};
  rigid::Model rigid{};
  mpm::Model mpm{};
  /// How often each step goes through the contacts and the lengths of inextensible edges.
  int rounds = 10;

  State start() const { return {.rods = rods.start, .rigid = rigid.start, .mpm = mpm.start}; }
  Materials materials() const {
    return {.sections = rods.sections, .rigid = rigid.materials(), .mpm = mpm.materials};
  }
  /// How many controls each interval takes.
  int controls() const {
    return static_cast<int>(rods.handles.size()) + rigid.count(rigid::Freedom::driven);
  }
};

/// Names the first part that an unstable step has thrown away.
std::optional<std::string> divergence(const Model& model, const State& state);

}  // namespace lissom::coupled
