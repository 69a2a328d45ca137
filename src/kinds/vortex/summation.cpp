#include "kinds/vortex/summation.hpp"

#include <fmt/core.h>

namespace lissom::kinds {
namespace {

using Method = vortex::Summation::Method;

/// Rounding alone leaves errors of up to a few times 1e-6.
constexpr double tightest_in_single = 1e-5;

}  // namespace

config::Key summation_key() {
  using namespace config;
  return map("summation", "How the induced velocities are summed.",
             {choice("method", {"auto", "direct", "tree"},
                     "direct takes every pair, and tree interpolates the distant ones. auto takes "
                     "the faster for each sum, by the numbers of segments and targets.")
                  .or_default("auto"),
              real("tolerance", "1",
                   "The tree's relative L2 error in the induced velocities. Single precision "
                   "reaches 1e-5.")
                  .at_least(1e-7)
                  .at_most(0.1)
                  .or_default("1.0e-5")});
}

vortex::Summation read_summation(const config::Value& summation, vortex::Kernel kernel,
                                 Precision precision) {
  const config::Value method = summation["method"];
  const config::Value tolerance = summation["tolerance"];
  const bool thesis = kernel == vortex::Kernel::thesis;
  const bool too_tight = precision == Precision::float32 && tolerance.real() < tightest_in_single;
  if (!method.is("tree")) {
    const bool direct = method.is("direct") || thesis || too_tight;
    return {.method = direct ? Method::direct : Method::automatic, .tolerance = tolerance.real()};
  }
  if (thesis) {
    method.refuse(
        "direct or auto with kernel: thesis, whose error depends on each segment's length and "
        "direction, so that no tree can reproduce it");
  }
  if (too_tight) {
    tolerance.refuse(fmt::format("at least {:g} in single precision; use double precision for less",
                                 tightest_in_single));
  }
  return {.method = Method::tree, .tolerance = tolerance.real()};
}

}  // namespace lissom::kinds
