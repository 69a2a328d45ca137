#include "solvers/vortex/tree/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lissom::vortex::tree {

namespace {

// A fit to sums over 50,000 random segments in a cube, for orders 3 to 6:
// error = error_factor * (opening / opening_of_no_gain)^order.
constexpr double error_factor = 0.8;
constexpr double opening_of_no_gain = 2.75;

/// A given error is cheapest near these openings. Cells almost touch beyond the widest.
constexpr double best_opening_in_single = 0.53;
constexpr double best_opening_in_double = 0.46;
constexpr double widest_opening = 0.55;

/// Proxies in single precision add an error of a few times 1e-7.
constexpr double least_aim_in_single = 2e-6;

/// With r = size / gap, single precision errs in two ways at the nearest targets. The kernel's
/// difference of squares loses up to 4 epsilon r^2. And a segment moves by a part of epsilon *
/// size, which changes the velocity by less than epsilon r^3 / 8 of what the cell induces
/// elsewhere.
double rounding_for(double aim) {
  const double room = aim / std::numeric_limits<float>::epsilon();
  return std::min(std::sqrt(room / 4), std::cbrt(8 * room));
}

}  // namespace

Plan plan_for(double aim) {
  Plan plan;
  plan.single = aim >= least_aim_in_single;
  const double gain = aim / error_factor;
  const double best_opening = plan.single ? best_opening_in_single : best_opening_in_double;
  const double order = std::log(gain) / std::log(best_opening / opening_of_no_gain);
  plan.order = static_cast<int>(std::clamp<double>(std::round(order), lowest_order, highest_order));
  plan.opening = std::min(opening_of_no_gain * std::pow(gain, 1.0 / plan.order), widest_opening);
  plan.quadrature_error = aim / 2;
  plan.rounding = plan.single ? rounding_for(aim) : 0;
  plan.sources_in_leaf = plan.single ? 32 : plan.proxies();
  plan.targets_in_leaf = plan.single ? 64 : plan.proxies();
  return plan;
}

bool repays(const Plan& plan, Index sources, Index targets) {
  // For an even cloud, in which the tree saves least: at order 7 they tie below 5,000 of each.
  const Index pairs_per_item = 1000 + (plan.single ? 4 : 8) * plan.proxies();
  return sources * targets > pairs_per_item * (sources + targets);
}

}  // namespace lissom::vortex::tree
