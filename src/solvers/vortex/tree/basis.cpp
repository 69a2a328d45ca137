#include "solvers/vortex/tree/basis.hpp"

#include <cmath>
#include <numbers>

namespace lissom::vortex::tree {
namespace {

double node_angle(int node, int order) { return std::numbers::pi * (node + 0.5) / order; }

double legendre_slope(int degree, double x) {
  return degree * (x * std::legendre(degree, x) - std::legendre(degree - 1, x)) / (x * x - 1);
}

}  // namespace

std::vector<double> chebyshev_nodes(int order) {
  std::vector<double> nodes(order);
  for (int i = 0; i < order; ++i) nodes[i] = std::cos(node_angle(i, order));
  return nodes;
}

std::vector<double> cardinal_coefficients(int order) {
  std::vector<double> coefficients;
  for (int i = 0; i < order; ++i) {
    for (int a = 0; a < order; ++a) {
      coefficients.push_back((a == 0 ? 1.0 : 2.0) / order * std::cos(a * node_angle(i, order)));
    }
  }
  return coefficients;
}

std::vector<double> gauss_rules() {
  constexpr int newton_steps = 6;
  std::vector<double> rules;
  for (int points = 1; points <= most_gauss_points; ++points) {
    for (int i = 0; i < points; ++i) {
      double x = std::cos(std::numbers::pi * (i + 0.75) / (points + 0.5));
      for (int step = 0; step < newton_steps; ++step) {
        x -= std::legendre(points, x) / legendre_slope(points, x);
      }
      const double slope = legendre_slope(points, x);
      rules.push_back((1 - x) / 2);
      rules.push_back(1 / ((1 - x * x) * slope * slope));
    }
  }
  return rules;
}

}  // namespace lissom::vortex::tree
