// Eigen's products round differently with other threads and cache sizes, so both are fixed.
#define EIGEN_DONT_PARALLELIZE

#include <Eigen/Cholesky>

#include "base/error.hpp"
#include "solvers/vortex/biot_savart.hpp"
#include "solvers/vortex/bodies/lattice.hpp"

namespace lissom::vortex {
namespace {

using Matrix = Eigen::Map<Eigen::MatrixXd>;

void fix_cache_sizes() {
  [[maybe_unused]] static const bool fixed = [] {
    Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 8 << 20);
    return true;
  }();
}

/// Adds to `influence` the velocity components (rows) that each unit loop (columns) induces.
void add_influence(const Body& body, const Lattice& lattice, Matrix& influence) {
  const double core = body.core_radius();
  for (const auto& [start, end, left, right] : lattice.edges) {
    const Source<double> source = make_source(lattice.vertices[start], lattice.vertices[end], 1.0);
    for (Index i = 0; i < std::ssize(body.samples); ++i) {
      const Vec3<double> sample = body.samples[i] - body.motion.pivot;
      const Vec3<double> velocity = RosenheadMoore::add(
          Vec3<double>{}, source, RosenheadMoore::see(source.start, sample, core),
          RosenheadMoore::see(source.end, sample, core), core);
      const auto add = [&, left = left, right = right](Index row, double value) {
        influence(row, left) += value;
        influence(row, right) -= value;
      };
      if (body.condition == WallCondition::slip) {
        add(i, dot(velocity, body.normals[i]));
      } else {
        add(3 * i, velocity.x);
        add(3 * i + 1, velocity.y);
        add(3 * i + 2, velocity.z);
      }
    }
  }
}

/// Adds to the lower triangle of the normal matrix.
void add_penalty(WallCondition condition, const Lattice& lattice, Eigen::MatrixXd& normal) {
  const double scale = normal.diagonal().mean();
  if (condition == WallCondition::slip) {
    normal.diagonal().array() += 1e-6 * scale;
    return;
  }
  for (const auto& [start, end, left, right] : lattice.edges) {
    normal(left, left) += 0.1 * scale;
    normal(right, right) += 0.1 * scale;
    normal(std::max(left, right), std::min(left, right)) -= 0.1 * scale;
  }
  // Equal loops cancel on every edge. This holds their sum at zero.
  normal.diagonal().array() += 1e-10 * scale;
}

}  // namespace

std::vector<double> least_squares_matrix(const Body& body, const Lattice& lattice) {
  fix_cache_sizes();
  const Index faces = std::ssize(body.samples);
  const Index conditions = components_of(body.condition) * faces;
  std::vector<double> values(conditions * faces);
  Matrix influence(values.data(), conditions, faces);
  add_influence(body, lattice, influence);

  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(faces, faces);
  normal.selfadjointView<Eigen::Lower>().rankUpdate(influence.transpose());
  add_penalty(body.condition, lattice, normal);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factors(normal);
  expect(factors.info() == Eigen::Success, "the penalty makes the normal matrix definite");

  // K (K'K + P)^-1, stored by columns, is the wanted matrix stored by rows.
  factors.matrixU().solveInPlace<Eigen::OnTheRight>(influence);
  factors.matrixL().solveInPlace<Eigen::OnTheRight>(influence);
  return values;
}

}  // namespace lissom::vortex
