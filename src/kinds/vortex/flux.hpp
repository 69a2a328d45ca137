#pragma once

#include <string>
#include <vector>

#include "job/kind.hpp"
#include "job/report.hpp"
#include "solvers/vortex/scene.hpp"
#include "solvers/vortex/window.hpp"

namespace lissom::kinds {

/// The optional list `planes`.
config::Key planes_key();

/// The circulation through a case's planes. All of it does nothing where there are none.
class Planes {
 public:
  Planes() = default;
  /// Takes the whole config.
  explicit Planes(const config::Value& config);

  /// `Elements` is vortex::SegmentArrays, or a std::vector of vortex::Particle.
  template <class Elements>
  void report_series(const Elements& elements, Report& report) const {
    if (!planes_.empty()) write_series(vortex::sources_of(elements), report);
  }

  template <class Elements>
  void report_metrics(const Elements& elements, Report& report) const {
    if (!planes_.empty()) write_metrics(vortex::sources_of(elements), report);
  }

 private:
  struct Plane {
    std::string name;
    vortex::Window window;
  };

  void write_series(const vortex::Sources& sources, Report& report) const;
  void write_metrics(const vortex::Sources& sources, Report& report) const;

  std::vector<Plane> planes_;
  double core_ = 0;
  vortex::Kernel kernel_ = vortex::Kernel::rosenhead_moore;
};

}  // namespace lissom::kinds
