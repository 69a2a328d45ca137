#include "studies/constraints/lattice.hpp"

#include <cmath>
#include <numeric>

#include "studies/constraints/splines.hpp"

namespace lissom::constraints {

Lattice::Lattice(int dimensions, double spacing) : dimensions_(dimensions) {
  const auto reach = static_cast<int>(1 / spacing);
  const int depth = dimensions == 3 ? reach : 0;
  for (int z = -depth; z <= depth; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const double q = spacing * std::sqrt(x * x + y * y + z * z);
        if (q < 1) distances_.push_back(q);
      }
    }
  }
}

double Lattice::sum(const pbf::Table& table) const {
  return std::accumulate(distances_.begin(), distances_.end(), 0.0,
                         [&](double sum, double q) { return sum + pbf::look_up(table, q).value; });
}

pbf::Table Lattice::sum_gradient() const {
  Splines<1> splines;
  splines.set({});
  for (const double q : distances_) splines.reverse(Knot(q), {{1}}, {});
  return splines.gradient(0);
}

double Lattice::slope2(const pbf::Table& table) const {
  return std::accumulate(distances_.begin(), distances_.end(), 0.0, [&](double sum, double q) {
    const double slope = q > 0 ? pbf::look_up(table, q).slope : 0;
    return sum + slope * slope;
  });
}

pbf::Table Lattice::poly6() const {
  pbf::Table table =
      pbf::tabulate_radial([](double q) { return (1 - q * q) * (1 - q * q) * (1 - q * q); });
  const double total = sum(table);
  for (double& point : table) point /= total;
  return table;
}

double Lattice::poly6_error(const pbf::Table& kernel) const {
  const pbf::Table exact = poly6();
  double largest = 0;
  for (int k = 1; k < pbf::table_points - 1; ++k) {
    const double q = pbf::table_position(k);
    largest =
        std::max(largest, std::abs(pbf::look_up(kernel, q).value - pbf::look_up(exact, q).value));
  }
  return largest / pbf::look_up(exact, 0).value;
}

double Lattice::xsph_coefficient(const pbf::Table& weights) const {
  const auto moment = [&](const pbf::Table& table) {
    double integral = 0;
    for (int k = 1; k < pbf::table_points - 1; ++k) {
      const double q = pbf::table_position(k);
      integral += std::pow(q, dimensions_ + 1) * pbf::look_up(table, q).value;
    }
    return integral;
  };
  return moment(weights) / moment(poly6());
}

}  // namespace lissom::constraints
