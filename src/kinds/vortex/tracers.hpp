#pragma once

#include <cstdint>
#include <vector>

#include "job/kind.hpp"
#include "job/report.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::kinds {

/// The optional list `tracers`.
config::Key tracers_key();

/// The labels of a case's tracers. Tracers keep their order, and new ones come last.
class TracerGroups {
 public:
  TracerGroups() = default;
  /// Takes the whole config. Puts the tracers into the scene, and their fields into the outline.
  TracerGroups(const config::Value& config, const CaseContext& context, vortex::Scene& scene,
               Outline& outline);

  bool any() const { return !at_start_.empty() || !each_step_.empty(); }
  /// Stores the fields of a frame.
  void report(const ArrayView& positions, Report& report) const;

 private:
  std::vector<std::uint8_t> at_start_;
  std::vector<std::uint8_t> each_step_;
};

}  // namespace lissom::kinds
