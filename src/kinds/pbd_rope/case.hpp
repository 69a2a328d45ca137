#pragma once

#include <memory>
#include <vector>

#include "job/kind.hpp"
#include "solvers/pbf/rope.hpp"

namespace lissom::kinds {

struct PbdRopeCase : Case {
  /// Of what is stored.
  Precision precision = Precision::float64;
  int dimensions = 3;
  pbf::Rope rope;
  std::vector<pbf::Particle<double>> start;
};

config::Keys pbd_rope_keys();
std::unique_ptr<Case> read_pbd_rope_case(const config::Value& config, const CaseContext& context);

}  // namespace lissom::kinds
